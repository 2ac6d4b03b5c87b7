#include "sample/feed.h"

/* The delay grows at once by as much as keys are late, and shrinks by this share of the time that passes. */
static const double spare_seconds = 0.005, most_delay_seconds = 0.6, recovery = 0.05;
/* With no new poses for this long, the bodies have stopped. */
static const double quiet_seconds = 0.3;
/* Until the next pass has been served, and a little more. */
static const double foresight_seconds = 0.4;

static double end_of_tracks(const cc_binding *binding)
{
    const cc_track *track = binding->tracks[0][CC_TRANSLATION];
    return track ? binding->playing[0].start + track->times[track->key_count - 1] : -INFINITY;
}

void cc_feed_note_scene(cc_feed *feed, const cc_scene *scene)
{
    double before = feed->known_seconds;
    for (size_t i = 0; scene->facts.body_count && i < (scene->layer_count ? scene->layer_count : 1); i++) {
        const cc_scene *layer = scene->layer_count ? scene->layers[i].scene : scene;
        for (uint32_t j = 0; layer->facts.body_count && j < layer->facts.mover_count; j++)
            if (layer->movers[j].body)
                feed->known_seconds = cc_max(feed->known_seconds, end_of_tracks(&layer->movers[j].binding));
    }
    feed->has_news |= feed->known_seconds > before;
}

void cc_feed_restart(cc_feed *feed)
{
    feed->sent_tick = -1;
    feed->is_flowing = false;
    feed->has_news = feed->known_seconds > feed->sent_seconds;
}

static int64_t tick_of(double seconds)
{
    return (int64_t)floor(seconds / CC_TICK_SECONDS);
}

static double seconds_of(int64_t tick)
{
    return (double)tick * CC_TICK_SECONDS;
}

static void fit_delay(cc_feed *feed, const cc_feed_clock *clock)
{
    double late =
        clock->viewer_seconds + clock->one_way_seconds + spare_seconds - seconds_of(feed->sent_tick);
    double change =
        feed->is_flowing && late > 0 ? late : -recovery * (feed->known_seconds - feed->sent_seconds);
    feed->delay_seconds =
        cc_min(cc_max(feed->delay_seconds + change, clock->one_way_seconds), most_delay_seconds);
}

/* How far the bodies' time that is drawn lies behind the viewer's. */
static double lag_of(const cc_feed *feed, const cc_feed_clock *clock)
{
    return clock->viewer_seconds - clock->body_seconds + feed->delay_seconds;
}

/* It starts from the last keys, unless the client will have passed those. The bodies' time never runs back.
 */
static cc_reel next_reel(const cc_feed *feed, const cc_feed_clock *clock)
{
    double lag = lag_of(feed, clock);
    int64_t drawn = tick_of(clock->viewer_seconds + clock->one_way_seconds);
    cc_reel reel = {feed->sent_tick, tick_of(feed->known_seconds + lag), .from_seconds = feed->sent_seconds};
    if (reel.first < drawn) {
        reel.first = drawn;
        reel.from_seconds = cc_clamp(seconds_of(drawn) - lag, feed->sent_seconds, feed->known_seconds);
        reel.last = reel.last > drawn ? reel.last : drawn + 1;
    }
    reel.last = reel.last < reel.first + CC_MOST_TICKS / 2 ? reel.last : reel.first + CC_MOST_TICKS / 2;
    reel.to_seconds = cc_clamp(seconds_of(reel.last) - lag, reel.from_seconds, feed->known_seconds);
    return reel;
}

cc_feed_turn cc_feed_advance(cc_feed *feed, const cc_feed_clock *clock)
{
    int64_t now = tick_of(clock->viewer_seconds);
    cc_feed_turn turn = {.more = {now, now, feed->known_seconds, feed->known_seconds},
                         .known_seconds = feed->known_seconds};
    bool is_quiet = feed->is_flowing && clock->viewer_seconds >= seconds_of(feed->sent_tick) + quiet_seconds;
    if (clock->is_paused) {
        turn.has_more = feed->has_news;
    } else if (feed->has_news || is_quiet) {
        if (feed->has_news)
            fit_delay(feed, clock);
        turn.more = next_reel(feed, clock);
        turn.has_more = turn.more.last > turn.more.first;
        feed->is_flowing = feed->has_news;
    }
    feed->has_news = false;
    if (turn.has_more) {
        feed->sent_tick = turn.more.last;
        feed->sent_seconds = turn.more.to_seconds;
    }
    turn.whole = (cc_reel){now, now, feed->sent_seconds, feed->sent_seconds};
    if (feed->sent_tick > now && feed->sent_tick <= now + CC_MOST_TICKS) {
        turn.whole.last = feed->sent_tick;
        turn.whole.from_seconds = cc_min(seconds_of(now) - lag_of(feed, clock), feed->sent_seconds);
    }
    turn.due_seconds = feed->is_flowing ? seconds_of(feed->sent_tick + 1) + quiet_seconds : INFINITY;
    return turn;
}

static bool stays_near(cc_channel channel, const cc_value4 *samples, int count, cc_value4 held, double error)
{
    for (int at = 0; at < count; at++) {
        double apart = 0, opposed = 0;
        for (int i = 0; i < 4; i++) {
            apart += (samples[at].at[i] - held.at[i]) * (samples[at].at[i] - held.at[i]);
            opposed += (samples[at].at[i] + held.at[i]) * (samples[at].at[i] + held.at[i]);
        }
        if ((channel == CC_ROTATION ? cc_min(apart, opposed) : apart) > error * error)
            return false;
    }
    return true;
}

void cc_feed_body(cc_fed_body *fed, const cc_mover *mover, uint32_t frame, const cc_feed_turn *turn,
                  double tolerance, cc_journal *journal)
{
    if (!fed->is_keyed || fed->steering != mover->steering)
        fed->moved_seconds = turn->known_seconds;
    fed->steering = mover->steering;
    bool has_moved = turn->has_more && turn->more.from_seconds <= fed->moved_seconds;
    for (cc_channel channel = CC_TRANSLATION; channel <= CC_ROTATION; channel++) {
        double error = cc_allowed_error(mover, channel, tolerance);
        cc_key *held = &fed->channels[channel].key;
        /* A body that rests is keyed again only for a much closer look. */
        bool is_afresh = !fed->is_keyed || (!has_moved && fed->channels[channel].error > 3 * error);
        if (!is_afresh && !has_moved)
            continue;
        const cc_reel *reel = is_afresh ? &turn->whole : &turn->more;
        int count = (int)(reel->last - reel->first) + 1;
        cc_value4 samples[CC_MOST_TICKS + 1];
        cc_take_samples(&mover->binding, channel, reel->from_seconds,
                        (reel->to_seconds - reel->from_seconds) / cc_max(count - 1, 1), count, samples);
        if (!is_afresh && stays_near(channel, samples, count, held->value, error))
            continue;
        cc_add_curve(journal, (cc_curve){frame, channel, .step = 0}, samples,
                     &(cc_ticks){reel->first, reel->last, 0, !is_afresh && held->tick == reel->first}, error);
        *held = (cc_key){reel->last, samples[count - 1]};
        fed->channels[channel].error = error;
    }
    fed->is_keyed = true;
}

static cc_vec place_at(const cc_mover *mover, double seconds)
{
    cc_value4 place = cc_binding_at(&mover->binding, CC_TRANSLATION, seconds);
    return cc_vec_of(place.at[0], place.at[1], place.at[2]);
}

static bool may_be_on_screen(const cc_lens *lens, cc_vec centre, double radius)
{
    cc_vec offset = cc_sub(centre, lens->eye);
    double depth = cc_dot(offset, lens->forward);
    double across = 0.5 * lens->width * lens->pixel, upright = 0.5 * lens->height * lens->pixel;
    return fabs(cc_dot(offset, lens->right)) - across * depth <= radius * hypot(1, across) &&
           fabs(cc_dot(offset, lens->down)) - upright * depth <= radius * hypot(1, upright);
}

bool cc_feed_foresees(const cc_feed *feed, const cc_mover *mover, const cc_sight *sight, cc_sighting *seen)
{
    static const double span_seconds = 0.04;
    if (!mover->body || !feed->is_flowing)
        return false;
    cc_vec place = place_at(mover, feed->known_seconds);
    cc_vec travel = cc_scale(cc_sub(place, place_at(mover, feed->known_seconds - span_seconds)),
                             foresight_seconds / span_seconds);
    double depth = cc_max(cc_distance(place, sight->lens.eye), mover->reach), length = cc_length(travel);
    double pixel = sight->lens.pixel * depth, size = mover->reach / pixel;
    *seen = (cc_sighting){0, cc_sight_tolerance(sight, sight->pixels, depth), depth,
                          .area = (float)(size * size)};
    /* One that only trembles in a pile uncovers itself no faster than a pass finds it. */
    return size > 0.5 && length > 0.25 * mover->reach &&
           may_be_on_screen(&sight->lens, cc_add_scaled(place, travel, 0.5), mover->reach + 0.75 * length);
}
