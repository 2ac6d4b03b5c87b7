#include "bench/caster.h"

#include <stdlib.h>
#include <string.h>

#include "bench/crossings.h"
#include "bench/ply.h"

/* Packets of 4x2 pixels go column by column through bands of the screen, so that neighbours share cache. */
enum { PACKET_WIDTH = 4, PACKET_HEIGHT = 2, BAND_HEIGHT = 8 };

static void attach(RTCScene scene, RTCGeometry geometry, cc_bench_kind kind)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, kind);
    rtcReleaseGeometry(geometry);
}

static void attach_callbacks(RTCDevice device, RTCScene scene, cc_bench_kind kind, void *shapes, size_t count)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    bool is_cone = kind == CC_BENCH_CONE;
    rtcSetGeometryUserPrimitiveCount(geometry, count);
    rtcSetGeometryUserData(geometry, shapes);
    rtcSetGeometryBoundsFunction(geometry, is_cone ? cc_bench_shaft_bound : cc_bench_ball_bound, NULL);
    rtcSetGeometryIntersectFunction(geometry, is_cone ? cc_bench_shaft_cross : cc_bench_ball_cross);
    attach(scene, geometry, kind);
}

static void attach_points(RTCDevice device, RTCScene scene, const cc_bench_ball *balls, size_t count)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, balls, 0,
                               sizeof *balls, count);
    attach(scene, geometry, CC_BENCH_SPHERE);
}

static void attach_floor(RTCDevice device, RTCScene scene, float reach)
{
    const float corners[] = {-reach, -reach, 0, reach, -reach, 0, reach, reach, 0, -reach, reach, 0};
    const uint32_t order[] = {0, 1, 2, 3};
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    void *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 4);
    void *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 16, 1);
    if (vertices && indices) {
        memcpy(vertices, corners, sizeof corners);
        memcpy(indices, order, sizeof order);
    }
    attach(scene, geometry, CC_BENCH_FLAT);
}

static cc_bench_ball ball_of(cc_vec centre, double radius)
{
    return (cc_bench_ball){{centre.x, centre.y, centre.z}, radius};
}

static cc_bench_shaft shaft_of(cc_bench_sphere base, cc_bench_sphere top)
{
    double length = cc_distance(base.centre, top.centre);
    cc_vec axis = cc_unit(cc_sub(top.centre, base.centre));
    return (cc_bench_shaft){ball_of(cc_mix(base.centre, top.centre, 0.5), (base.radius + top.radius) / 2),
                            {axis.x, axis.y, axis.z},
                            length / 2,
                            (top.radius - base.radius) / length};
}

/* Embree keeps its first error, so one check after the build covers every call before it. */
static bool build(cc_bench_caster *caster, cc_error *error)
{
    rtcCommitScene(caster->scene);
    enum RTCError code = rtcGetDeviceError(caster->device);
    return code == RTC_ERROR_NONE || cc_fail(error, "Embree failed with error %d", (int)code);
}

static bool start(cc_bench_caster *caster, cc_error *error)
{
    caster->device = rtcNewDevice(NULL);
    caster->scene = caster->device ? rtcNewScene(caster->device) : NULL;
    return caster->scene || cc_fail(error, "Embree cannot start");
}

bool cc_bench_caster_of_shapes(cc_bench_caster *caster, const cc_bench_scene *scene, bool built_in_spheres,
                               cc_error *error)
{
    if (!start(caster, error))
        return false;
    caster->balls = calloc(scene->spheres.count + 1, sizeof *caster->balls);
    caster->shafts = calloc(scene->cones.count + 1, sizeof *caster->shafts);
    if (!caster->balls || !caster->shafts)
        return cc_fail_memory(error);
    for (size_t i = 0; i < scene->spheres.count; i++)
        caster->balls[i] = ball_of(scene->spheres.items[i].centre, scene->spheres.items[i].radius);
    for (size_t i = 0; i < scene->cones.count; i++)
        caster->shafts[i] = shaft_of(scene->cones.items[i].base, scene->cones.items[i].top);
    if (built_in_spheres)
        attach_points(caster->device, caster->scene, caster->balls, scene->spheres.count);
    else
        attach_callbacks(caster->device, caster->scene, CC_BENCH_SPHERE, caster->balls, scene->spheres.count);
    if (scene->cones.count)
        attach_callbacks(caster->device, caster->scene, CC_BENCH_CONE, caster->shafts, scene->cones.count);
    if (scene->floor_reach > 0)
        attach_floor(caster->device, caster->scene, scene->floor_reach);
    rtcSetSceneBuildQuality(caster->scene, RTC_BUILD_QUALITY_HIGH);
    return build(caster, error);
}

bool cc_bench_caster_of_ply(cc_bench_caster *caster, const char *path, cc_error *error)
{
    if (!start(caster, error))
        return false;
    RTCGeometry geometry = rtcNewGeometry(caster->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    bool is_read = cc_bench_ply_read(path, geometry, error);
    attach(caster->scene, geometry, CC_BENCH_FLAT);
    rtcSetSceneFlags(caster->scene, RTC_SCENE_FLAG_ROBUST);
    return is_read && build(caster, error);
}

void cc_bench_caster_free(cc_bench_caster *caster)
{
    if (caster->scene)
        rtcReleaseScene(caster->scene);
    if (caster->device)
        rtcReleaseDevice(caster->device);
    free(caster->balls);
    free(caster->shafts);
}

static void intersect(RTCScene scene, struct RTCRayHit8 *packet)
{
    static const _Alignas(32) int valid[LANES] = {-1, -1, -1, -1, -1, -1, -1, -1};
#if EMBREE_VERSION == 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect8(valid, scene, packet, &arguments);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect8(valid, scene, &context, packet);
#endif
}

static void aim(struct RTCRayHit8 *packet, const cc_lens *lens, int left, int top)
{
    const floats columns = {0, 1, 2, 3, 0, 1, 2, 3}, rows = {0, 0, 0, 0, 1, 1, 1, 1};
    floats x = (columns + ((float)left + 0.5F - 0.5F * CC_BENCH_WIDTH)) * (float)lens->pixel;
    floats y = (rows + ((float)top + 0.5F - 0.5F * CC_BENCH_HEIGHT)) * (float)lens->pixel;
    floats scale = 1 / roots(1 + x * x + y * y);
    float *directions[] = {packet->ray.dir_x, packet->ray.dir_y, packet->ray.dir_z};
    for (int i = 0; i < 3; i++)
        *(floats *)directions[i] =
            scale * ((float)lens->forward.at[i] + x * (float)lens->right.at[i] + y * (float)lens->down.at[i]);
    *(floats *)packet->ray.tfar = (floats){0} + INFINITY;
    *(ints *)packet->hit.geomID = ~(ints){0};
}

static void record(const struct RTCRayHit8 *packet, cc_bench_hit *corner)
{
    for (int i = 0; i < LANES; i++)
        corner[i / PACKET_WIDTH * CC_BENCH_WIDTH + i % PACKET_WIDTH] =
            (cc_bench_hit){packet->ray.tfar[i], packet->hit.geomID[i], packet->hit.primID[i]};
}

cc_bench_totals cc_bench_caster_cast(const cc_bench_caster *caster, const cc_camera *camera,
                                     cc_bench_hit *picture)
{
    const cc_lens lens = cc_lens_of(camera, CC_BENCH_WIDTH, CC_BENCH_HEIGHT);
    struct RTCRayHit8 packet = {0};
    *(floats *)packet.ray.org_x += (float)lens.eye.x;
    *(floats *)packet.ray.org_y += (float)lens.eye.y;
    *(floats *)packet.ray.org_z += (float)lens.eye.z;
    *(ints *)packet.ray.mask = ~(ints){0};
    cc_bench_totals totals = {0};
    for (int band = 0; band < CC_BENCH_HEIGHT; band += BAND_HEIGHT) {
        ints hits = {0};
        floats distances = {0};
        for (int left = 0; left < CC_BENCH_WIDTH; left += PACKET_WIDTH) {
            for (int top = band; top < band + BAND_HEIGHT; top += PACKET_HEIGHT) {
                aim(&packet, &lens, left, top);
                intersect(caster->scene, &packet);
                ints is_hit = *(ints *)packet.hit.geomID >= 0;
                hits -= is_hit;
                distances += (floats)(is_hit & *(ints *)packet.ray.tfar);
                if (picture)
                    record(&packet, picture + top * CC_BENCH_WIDTH + left);
            }
        }
        for (int i = 0; i < LANES; i++) {
            totals.hits += hits[i];
            totals.distance_sum += distances[i];
        }
    }
    return totals;
}
