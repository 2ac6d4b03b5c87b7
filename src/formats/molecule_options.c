#include "formats/molecule_options.h"

#include "formats/field.h"
#include "formats/molecule_draft.h"
#include "formats/number.h"

enum { STYLE, COLOR, MODEL, CONFORMER, ASSEMBLY, KEYS };

const char *const cc_molecule_keys[KEYS + 1] = {"style", "color", "model", "conformer", "assembly"};

static bool set_flag(int key, cc_text value, const char *off, const char *on, bool *flag, cc_error *error)
{
    *flag = cc_text_is(value, on);
    return *flag || cc_text_is(value, off) ||
           cc_fail(error, "%s must be %s or %s, got \"%s\"", cc_molecule_keys[key], off, on,
                   cc_text_excerpt(value).text);
}

static bool set(cc_molecule_options *options, int key, cc_text value, cc_error *error)
{
    if (key == STYLE)
        return set_flag(key, value, "space-filling", "ball-and-stick", &options->has_sticks, error);
    if (key == COLOR)
        return set_flag(key, value, "element", "chain", &options->is_colored_by_chain, error);
    char *id = key == MODEL ? options->model : key == CONFORMER ? options->conformer : options->assembly;
    size_t length = cc_text_length(value);
    if (!length || length >= CC_MOLECULE_ID_BYTES)
        return cc_fail(error, "%s must have 1 to %d characters", cc_molecule_keys[key],
                       CC_MOLECULE_ID_BYTES - 1);
    memcpy(id, value.start, length);
    id[length] = 0;
    return true;
}

bool cc_molecule_options_parse(const char *pairs, cc_molecule_options *options, cc_error *error)
{
    cc_text rest = cc_text_of(pairs);
    options->is_given = true;
    do {
        cc_text pair = cc_text_take(&rest, ','), value = pair, name = cc_text_take(&value, '=');
        int key = 0;
        while (key < KEYS && !cc_text_is(name, cc_molecule_keys[key]))
            key++;
        if (key == KEYS)
            return cc_fail(error,
                           "expected style=, color=, model=, conformer= or assembly=, "
                           "as in style=ball-and-stick; got \"%s\"",
                           cc_text_excerpt(pair).text);
        if (!set(options, key, cc_text_trim(value), error))
            return false;
    } while (cc_text_length(rest));
    return true;
}

static bool read_key(cc_field field, int key, cc_molecule_options *options, cc_error *error)
{
    bool is_number = field.value->kind == CC_VALUE_NUMBER && isfinite(field.value->number);
    cc_number_text number = cc_number_format(is_number ? field.value->number : 0);
    const char *text = number.text;
    if (!is_number && !cc_field_name(field, &text, error))
        return false;
    cc_error cause;
    return set(options, key, cc_text_of(text), &cause) || cc_fail_on(error, field.value, "%s", cause.message);
}

bool cc_molecule_options_read(const cc_field *field, cc_molecule_options *options, cc_error *error)
{
    cc_field fields[KEYS];
    options->is_given |= field->value != NULL;
    bool ok = cc_field_keys(*field, cc_molecule_keys, fields, error);
    for (int key = 0; ok && key < KEYS; key++)
        ok = !fields[key].value || read_key(fields[key], key, options, error);
    return ok;
}
