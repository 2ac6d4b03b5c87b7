/* The sizes and colours of atoms. */
#ifndef CC_FORMATS_ELEMENTS_H
#define CC_FORMATS_ELEMENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cc_element {
    char symbol[3]; /* as chemists write it: "Fe" */
    uint8_t color[3];
    bool is_metal;
    double radius;          /* in angstroms */
    double covalent_radius; /* 0 for a noble gas or an unknown element */
} cc_element;

/* Takes one or two letters in either case; `second` is 0 for one. An element that is not in the table
 * keeps its symbol, and is a metal of a stock size and colour. */
cc_element cc_element_of(char first, char second);

/* Whether two letters spell an element of the table. */
bool cc_element_is_listed(char first, char second);

#endif
