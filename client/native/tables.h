/* The textures in which client/shaders/surface.vert looks up placements and materials. */
#ifndef CC_NATIVE_TABLES_H
#define CC_NATIVE_TABLES_H

#include "client/native/geometry.h"
#include "client/native/triple.h"

enum { CC_TABLES_PLACEMENT_UNIT, CC_TABLES_MATERIAL_UNIT };

/* Start it zeroed. */
typedef struct cc_tables {
    GLuint placements, materials;
    uint32_t texture_rows;
    cc_wire_buffer rows; /* of placements */
} cc_tables;

/* The point of the world to which a placement takes its mesh's anchor. */
triple cc_tables_map_anchor(const cc_client_placement *placement);

/* Each is false if memory runs out. The materials are set once. */
bool cc_tables_set_materials(cc_tables *tables, const cc_wire_welcome *world);
bool cc_tables_set_placement(cc_tables *tables, const cc_client_placement *placement);

/* Sends what has changed, and binds both textures to their units. */
void cc_tables_bind(cc_tables *tables);

void cc_tables_free(cc_tables *tables);

#endif
