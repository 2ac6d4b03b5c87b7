#include "visitor.h"

/* A figure walks on for this long after its camera stops, which bridges a late message. */
static const double coast_seconds = 0.25;

/* The figure's eye is at its origin, with z up. */
static double height_of(const cc_scene *figure)
{
    return cc_largest(cc_box_half(&cc_scene_facts_of(figure)->bounds)) * 2;
}

void cc_visitor_steer(cc_visitor *visitor, const cc_scene *figure, double world_seconds, double glide_seconds)
{
    cc_stride *stride = &visitor->stride;
    const cc_camera *camera = &visitor->camera;
    bool is_new = !visitor->layer.scene, has_travelled = !is_new && !cc_is_same(camera->eye, stride->to.eye);
    if (has_travelled)
        visitor->walked_seconds = world_seconds;
    bool is_walking = !is_new && world_seconds < visitor->walked_seconds + coast_seconds;
    visitor->has_changed =
        visitor->has_camera && (is_new || has_travelled || !cc_is_same(camera->look, stride->to.look) ||
                                is_walking != stride->is_walking);
    if (!visitor->has_changed)
        return;
    double gait_seconds = is_new                             ? -1
                          : is_walking == stride->is_walking ? stride->gait_seconds
                                                             : world_seconds;
    *stride = (cc_stride){is_new ? *camera : stride->to, *camera,    world_seconds,
                          world_seconds + glide_seconds, is_walking, gait_seconds};
    /* Short of memory, the figure stays where it was. */
    cc_scene *steered = cc_figure_steer(figure, stride);
    if (steered) {
        cc_scene_free(visitor->layer.scene);
        visitor->layer.scene = steered;
    }
}

static bool is_among(const cc_visitor *wanted, const cc_visitor *const *visitors, size_t count)
{
    while (count && visitors[count - 1] != wanted)
        count--;
    return count > 0;
}

bool cc_visitor_look_around(cc_visitor *visitor, const cc_visitor *first, const cc_scene *figure)
{
    const cc_visitor *nearest[CC_MOST_SHOWN_VISITORS + 1];
    double distances[CC_MOST_SHOWN_VISITORS + 1], too_near = height_of(figure) / 2;
    size_t count = 0;
    for (const cc_visitor *other = first; other && visitor->has_camera; other = other->next) {
        double distance = cc_distance(other->stride.to.eye, visitor->camera.eye);
        /* Everyone starts at one camera, and nobody wants to look out through another's head. */
        if (other == visitor || !other->layer.scene || distance < too_near)
            continue;
        size_t at = count;
        for (; at > 0 && distances[at - 1] > distance; at--) {
            nearest[at] = nearest[at - 1];
            distances[at] = distances[at - 1];
        }
        nearest[at] = other;
        distances[at] = distance;
        count += count < CC_MOST_SHOWN_VISITORS;
    }
    bool has_changed = count != visitor->shown_count;
    for (size_t i = 0; i < count; i++)
        has_changed = has_changed || nearest[i]->has_changed ||
                      !is_among(nearest[i], visitor->shown, visitor->shown_count);
    for (size_t i = 0; i < count; i++)
        visitor->shown[i] = nearest[i];
    visitor->shown_count = count;
    return has_changed;
}

bool cc_visitor_write_labels(const cc_visitor *visitor, const cc_scene *figure, cc_wire_buffer *out)
{
    cc_wire_visitor labels[CC_MOST_SHOWN_VISITORS];
    for (size_t i = 0; i < visitor->shown_count; i++) {
        const cc_scene_facts *facts = cc_scene_facts_of(figure);
        cc_vec over_head = cc_add_scaled(visitor->shown[i]->stride.to.eye, cc_unit(facts->up),
                                         facts->bounds.high.z + 0.05 * height_of(figure));
        labels[i] = (cc_wire_visitor){cc_wire_text_of(visitor->shown[i]->name),
                                      {over_head.x, over_head.y, over_head.z}};
    }
    return cc_wire_encode(&(cc_wire_message){CC_WIRE_VISITORS, .visitors = {labels, visitor->shown_count}},
                          out);
}
