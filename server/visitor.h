/* Private to the stage: one viewer. */
#ifndef CC_SERVER_VISITOR_H
#define CC_SERVER_VISITOR_H

#include "crowd.h"
#include "simulator.h"
#include "stage.h"

struct cc_visitor {
    cc_stage *stage;
    struct cc_visitor *next;
    void (*on_news)(void *context);
    void *context;
    char notice[CC_VISITOR_NOTICE_BYTES];
    bool owes_layers, owes_welcome, owes_notice, owes_labels;

    cc_person person;
    cc_sight sight;

    cc_stance stance;
    cc_holding holding;
    bool has_walked, may_hold; /* the second from a grab until it is known to hold nothing */
    bool owes_poses, owes_holding;
};

/* These pass between it and the simulation. */
void cc_visitor_tell_stance(cc_visitor *visitor);
void cc_visitor_remind(cc_visitor *visitor);
void cc_visitor_tell_of_leaving(cc_visitor *visitor);
void cc_visitor_note_holding(cc_visitor *visitor, const cc_holding *holding);

#endif
