#include "client/native/motion.h"

#include "client/lib/map.h"

enum { ROW_PLACEMENTS = 512, ROW_FRAMES = 256, FRAME_TEXELS = 5 };

typedef struct id_row {
    float frames[ROW_PLACEMENTS];
    bool is_sent;
} id_row;

typedef struct frame_row {
    cc_client_map maps[ROW_FRAMES];
    uint32_t uses[ROW_FRAMES], all_uses;
} frame_row;

bool cc_gpu_motion_add(cc_gpu_motion *motion, const cc_client_placement *placement)
{
    id_row *ids = array_reach(&motion->id_rows, placement->id / ROW_PLACEMENTS, sizeof *ids);
    frame_row *row = array_reach(&motion->frame_rows, placement->frame / ROW_FRAMES, sizeof *row);
    if (!ids || !row)
        return false;
    ids->frames[placement->id % ROW_PLACEMENTS] = (float)placement->frame;
    ids->is_sent = false;
    row->uses[placement->frame % ROW_FRAMES]++;
    row->all_uses++;
    motion->placement_count++;
    return true;
}

void cc_gpu_motion_remove(cc_gpu_motion *motion, const cc_client_placement *placement)
{
    frame_row *row = &ARRAY_ITEMS(frame_row, motion->frame_rows)[placement->frame / ROW_FRAMES];
    row->uses[placement->frame % ROW_FRAMES]--;
    row->all_uses--;
    motion->placement_count--;
}

void cc_gpu_motion_pose(cc_gpu_motion *motion, const cc_client_map *frames)
{
    for (size_t y = 0; y < ARRAY_COUNT(frame_row, motion->frame_rows); y++) {
        frame_row *row = &ARRAY_ITEMS(frame_row, motion->frame_rows)[y];
        for (size_t x = 0; row->all_uses && x < ROW_FRAMES; x++)
            if (row->uses[x])
                row->maps[x] = frames[y * ROW_FRAMES + x];
    }
}

/* The eye in the frame's space. In a nearly flat frame that is so far out that the origin does better. */
static triple find_pivot(const cc_client_map *map, triple eye)
{
    triple offset = triple_add(eye, triple_of(map->origin), -1), pivot, across[3];
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        across[i] = triple_cross(triple_of(map->axis[(i + 1) % 3]), triple_of(map->axis[(i + 2) % 3]));
        longest = fmax(longest, cc_wire_length(map->axis[i]));
    }
    double volume = triple_dot(across[0], triple_of(map->axis[0]));
    for (int i = 0; i < 3; i++)
        pivot.v[i] = triple_dot(across[i], offset) / volume;
    bool is_near = triple_length(pivot) < fmin(16 * triple_length(offset) / longest, 1e37);
    return is_near ? pivot : (triple){{0}};
}

void cc_gpu_motion_write_frame(const cc_client_map *map, triple eye, float texels[5][4])
{
    memset(texels, 0, FRAME_TEXELS * sizeof *texels);
    if (cc_client_map_is_flat(map))
        return;
    triple pivot = find_pivot(map, eye), mapped = triple_of(map->origin);
    for (int i = 0; i < 3; i++) {
        texels[4][i] = (float)pivot.v[i];
        mapped = triple_add(mapped, triple_of(map->axis[i]), texels[4][i]);
    }
    cc_tables_write_map(map->axis, mapped, 1, texels);
}

static void bind_ids(cc_gpu_motion *motion)
{
    uint32_t count = ARRAY_COUNT(id_row, motion->id_rows);
    bool is_new = cc_texture_bind(&motion->ids, CC_TABLES_FRAME_ID_UNIT, GL_R32F, ROW_PLACEMENTS, count);
    for (uint32_t y = 0; y < count; y++) {
        id_row *row = &ARRAY_ITEMS(id_row, motion->id_rows)[y];
        if (is_new || !row->is_sent)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)y, ROW_PLACEMENTS, 1, GL_RED, GL_FLOAT, row->frames);
        row->is_sent = true;
    }
}

void cc_gpu_motion_bind(cc_gpu_motion *motion, triple eye)
{
    bind_ids(motion);
    uint32_t count = ARRAY_COUNT(frame_row, motion->frame_rows);
    cc_texture_bind(&motion->frames, CC_TABLES_FRAME_UNIT, GL_RGBA32F, ROW_FRAMES * FRAME_TEXELS, count);
    float texels[ROW_FRAMES][FRAME_TEXELS][4] = {0};
    for (uint32_t y = 0; y < count; y++) {
        const frame_row *row = &ARRAY_ITEMS(frame_row, motion->frame_rows)[y];
        if (!row->all_uses)
            continue;
        for (int x = 0; x < ROW_FRAMES; x++)
            if (row->uses[x])
                cc_gpu_motion_write_frame(&row->maps[x], eye, texels[x]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)y, ROW_FRAMES * FRAME_TEXELS, 1, GL_RGBA, GL_FLOAT,
                        texels);
    }
}

void cc_gpu_motion_free(cc_gpu_motion *motion)
{
    glDeleteTextures(2, (GLuint[]){motion->ids.name, motion->frames.name});
    cc_wire_buffer_free(&motion->id_rows);
    cc_wire_buffer_free(&motion->frame_rows);
}
