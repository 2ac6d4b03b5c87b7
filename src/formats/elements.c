#include "formats/elements.h"

#include "formats/text.h"

#define STOCK_RADIUS 1.8
#define STOCK_COVALENT_RADIUS 1.5

/* Radii are from Bondi, "van der Waals Volumes and Radii" (1964), which leaves out most metals.
 * Covalent radii are from Cordero and others, "Covalent radii revisited" (2008). */
static const cc_element elements[] = {
    {"C", {144, 144, 144}, false, 1.7, 0.76},         {"O", {255, 13, 13}, false, 1.52, 0.66},
    {"N", {48, 80, 248}, false, 1.55, 0.71},          {"H", {255, 255, 255}, false, 1.2, 0.31},
    {"S", {255, 255, 48}, false, 1.8, 1.05},          {"P", {255, 128, 0}, false, 1.8, 1.07},
    {"D", {255, 255, 192}, false, 1.2, 0.31},         {"He", {217, 255, 255}, false, 1.4, 0},
    {"Li", {204, 128, 255}, true, 1.82, 1.28},        {"F", {144, 224, 80}, false, 1.47, 0.57},
    {"Ne", {179, 227, 245}, false, 1.54, 0},          {"Na", {171, 92, 242}, true, 2.27, 1.66},
    {"Mg", {138, 255, 0}, true, 1.73, 1.41},          {"Si", {240, 200, 160}, false, 2.1, 1.11},
    {"Cl", {31, 240, 31}, false, 1.75, 1.02},         {"Ar", {128, 209, 227}, false, 1.88, 0},
    {"K", {143, 64, 212}, true, 2.75, 2.03},          {"Ni", {80, 208, 80}, true, 1.63, 1.24},
    {"Cu", {200, 128, 51}, true, 1.4, 1.32},          {"Zn", {125, 128, 176}, true, 1.39, 1.22},
    {"Ga", {194, 143, 143}, true, 1.87, 1.22},        {"As", {189, 128, 227}, false, 1.85, 1.19},
    {"Se", {255, 161, 0}, false, 1.9, 1.2},           {"Br", {166, 41, 41}, false, 1.85, 1.2},
    {"Kr", {92, 184, 209}, false, 2.02, 0},           {"Pd", {0, 105, 133}, true, 1.63, 1.39},
    {"Ag", {192, 192, 192}, true, 1.72, 1.45},        {"Cd", {255, 217, 143}, true, 1.58, 1.44},
    {"In", {166, 117, 115}, true, 1.93, 1.42},        {"Sn", {102, 128, 128}, true, 2.17, 1.39},
    {"Te", {212, 122, 0}, false, 2.06, 1.38},         {"I", {148, 0, 148}, false, 1.98, 1.39},
    {"Xe", {66, 158, 176}, false, 2.16, 0},           {"Pt", {208, 208, 224}, true, 1.72, 1.36},
    {"Au", {255, 209, 35}, true, 1.66, 1.36},         {"Hg", {184, 184, 208}, true, 1.55, 1.32},
    {"Tl", {166, 84, 77}, true, 1.96, 1.45},          {"Pb", {87, 89, 97}, true, 2.02, 1.46},
    {"U", {0, 143, 255}, true, 1.86, 1.96},           {"B", {255, 181, 181}, false, STOCK_RADIUS, 0.84},
    {"Ca", {61, 255, 0}, true, STOCK_RADIUS, 1.76},   {"Mn", {156, 122, 199}, true, STOCK_RADIUS, 1.39},
    {"Fe", {224, 102, 51}, true, STOCK_RADIUS, 1.32}, {"Co", {240, 144, 160}, true, STOCK_RADIUS, 1.26},
    {"Mo", {84, 181, 181}, true, STOCK_RADIUS, 1.54},
};

static const cc_element *find(char first, char second)
{
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (cc_ascii_lower(elements[i].symbol[0]) == cc_ascii_lower(first) &&
            elements[i].symbol[1] == cc_ascii_lower(second))
            return &elements[i];
    return NULL;
}

cc_element cc_element_of(char first, char second)
{
    const cc_element *listed = find(first, second);
    if (listed)
        return *listed;
    bool is_unknown = cc_ascii_lower(first) == 'x';
    return (cc_element){{(char)(cc_ascii_lower(first) - 'a' + 'A'), (char)cc_ascii_lower(second)},
                        {255, 20, 147},
                        !is_unknown,
                        STOCK_RADIUS,
                        is_unknown ? 0 : STOCK_COVALENT_RADIUS};
}

bool cc_element_is_listed(char first, char second)
{
    return find(first, second) != NULL;
}
