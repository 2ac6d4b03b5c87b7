/* The textures in which client/shaders/surface.vert looks up placements and materials. */
#ifndef CC_NATIVE_TABLES_H
#define CC_NATIVE_TABLES_H

#include "client/native/geometry.h"
#include "client/native/triple.h"

enum { CC_TABLES_PLACEMENT_UNIT, CC_TABLES_MATERIAL_UNIT, CC_TABLES_FRAME_ID_UNIT, CC_TABLES_FRAME_UNIT };

/* A texture that grows by rows. Start it zeroed. */
typedef struct cc_texture {
    GLuint name;
    uint32_t rows;
} cc_texture;

/* Binds it to a unit, with at least this many rows. Returns whether it had to be made anew, and so is empty.
 */
bool cc_texture_bind(cc_texture *texture, int unit, GLenum format, GLsizei width, uint32_t rows);

/* Start it zeroed. */
typedef struct cc_tables {
    cc_texture placements;
    GLuint materials;
    cc_wire_buffer rows; /* of placements */
} cc_tables;

/* The four texels that a placement and a frame lay out alike. */
void cc_tables_write_map(const double (*axis)[3], triple point, float tag, float texels[4][4]);

/* The point of the world, or of its frame, to which a placement takes its mesh's anchor. */
triple cc_tables_map_anchor(const cc_client_placement *placement);

/* Each is false if memory runs out. */
bool cc_tables_set_materials(cc_tables *tables, const cc_wire_welcome *world);
bool cc_tables_set_placement(cc_tables *tables, const cc_client_placement *placement);

/* Sends what has changed, and binds both textures to their units. */
void cc_tables_bind(cc_tables *tables);

void cc_tables_free(cc_tables *tables);

#endif
