#include "scenario/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "core/decimal.h"
#include "core/source.h"
#include "core/text.h"
#include "scenario/value.h"

/* cJSON keeps no positions, so a second cursor follows the keys through the text. */
typedef struct {
    const char *name;
    const char *at;
    int line;
} key_cursor;

static fc_status step_over_string(key_cursor *cursor, fc_error *error) {
    for (cursor->at++; *cursor->at != '"'; cursor->at += *cursor->at == '\\' ? 2 : 1) {
        if (strncmp(cursor->at, "\\u0000", 6) == 0) {
            return FC_REFUSE(error, "%s:%d: text may not hold \\u0000", cursor->name, cursor->line);
        }
    }
    return FC_OK;
}

/* Moves just past the next colon, or to the end. cJSON has already accepted the text. */
static fc_status step_over_key(key_cursor *cursor, fc_error *error) {
    for (; *cursor->at != '\0' && *cursor->at != ':'; cursor->at++) {
        cursor->line += *cursor->at == '\n';
        if (*cursor->at == '"') {
            FC_TRY(step_over_string(cursor, error));
        }
    }
    cursor->at += *cursor->at == ':';
    return FC_OK;
}

typedef struct {
    const char *key;
    int line;
} member_key;

static int compare_keys(const void *left, const void *right) {
    const member_key *a = left;
    const member_key *b = right;
    const int order = strcmp(a->key, b->key);
    return order != 0 ? order : a->line - b->line;
}

static fc_status refuse_duplicates(const cJSON *object, const char *name, fc_error *error) {
    member_key *keys = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *keys);
    if (keys == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        keys[count++] = (member_key){member->string, fc_json_line(member)};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    fc_status status = FC_OK;
    for (size_t i = 1; i < count && status == FC_OK; i++) {
        if (strcmp(keys[i - 1].key, keys[i].key) == 0) {
            status = FC_REFUSE(error, "%s:%d: duplicate key \"%.80s\", first given on line %d",
                               name, keys[i].line, keys[i].key, keys[i - 1].line);
        }
    }
    free(keys);
    return status;
}

static fc_status check_tree(cJSON *item, int depth, key_cursor *cursor, fc_error *error) {
    if (item->child != NULL && depth >= FC_MAX_JSON_DEPTH) {
        return FC_REFUSE(error, "%s:%d: nested deeper than the limit of %d levels", cursor->name,
                         cursor->line, FC_MAX_JSON_DEPTH);
    }
    for (cJSON *child = item->child; child != NULL; child = child->next) {
        if (cJSON_IsObject(item)) {
            FC_TRY(step_over_key(cursor, error));
        }
        child->valueint = cursor->line;
        FC_TRY(check_tree(child, depth + 1, cursor, error));
    }
    return cJSON_IsObject(item) ? refuse_duplicates(item, cursor->name, error) : FC_OK;
}

int fc_json_line(const cJSON *member) {
    return member->valueint;
}

/* cJSON gives only an offset, at times one byte late, so the cause is read from what is near. */
static const char *syntax_cause(const char *text, const char *stop) {
    int depth = 0;
    char before = '\0';
    bool quoted = false;
    for (const char *at = text; at < stop; at++) {
        at += quoted && *at == '\\' && at + 1 < stop;
        quoted ^= *at == '"' && (at == text || at[-1] != '\\');
        depth += quoted ? 0 : (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        before = (char)(at + 1 < stop && (unsigned char)*at > ' ' ? *at : before);
    }
    const char previous = (char)(stop > text ? stop[-1] : '\0');
    if (*stop == '/' || *stop == '#' || previous == '/' || previous == '#') {
        return "JSON has no comments; a \"note\" key is allowed anywhere";
    }
    if (depth > FC_MAX_JSON_DEPTH) {
        return "it is nested deeper than the limit of 32 levels";
    }
    if ((before == ',' || previous == ',') && (*stop == '}' || *stop == ']' || previous == '}')) {
        return "a comma stands before the closing bracket";
    }
    if (*fc_text_skip_spaces(stop) == '\0' || (quoted && strchr(stop, '"') == NULL)) {
        return "the text ends too early";
    }
    return depth == 0 && before != '\0'
               ? "text follows the closing bracket"
               : "expected a quoted key, a value, a comma or a closing bracket";
}

static fc_status refuse_syntax(const char *text, const char *stop, const char *name,
                               const char *cause, fc_error *error) {
    int line = 1;
    const char *line_start = text;
    for (const char *at = text; at < stop; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    return FC_REFUSE(error, "%s:%d:%td: invalid JSON near here: %s", name, line,
                     stop - line_start + 1, cause);
}

fc_status fc_json_parse(const char *text, const char *name, cJSON **root, fc_error *error) {
    const size_t length = strlen(text);
    const char *stop = text + fc_text_valid_length(text, length);
    *root = NULL;
    if (*stop != '\0') {
        return refuse_syntax(text, stop, name, "the text is not UTF-8", error);
    }
    errno = 0;
#pragma omp critical(fc_json) /* every parse writes a global in cJSON */
    *root = cJSON_ParseWithLengthOpts(text, length + 1, &stop, true);
    if (*root == NULL && errno == ENOMEM) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (*root == NULL) {
        return refuse_syntax(text, stop, name, syntax_cause(text, stop), error);
    }
    key_cursor cursor = {name, text, 1};
    fc_status status = check_tree(*root, 0, &cursor, error);
    status = status == FC_OK ? step_over_key(&cursor, error) : status;
    if (status != FC_OK) {
        cJSON_Delete(*root);
        *root = NULL;
    }
    return status;
}

fc_status fc_json_read_file(const char *path, const char *encoding, cJSON **root, fc_error *error) {
    fc_buffer text = {0};
    *root = NULL;
    fc_status status = fc_source_read_all(path, encoding, FC_MAX_JSON_BYTES, &text, error);
    if (status == FC_OK) {
        status = fc_json_parse(text.bytes, path, root, error);
    }
    fc_buffer_free(&text);
    return status;
}

fc_status fc_json_write_and_delete(cJSON *root, fc_buffer *out, fc_error *error) {
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    if (text == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_buffer_format(out, "%s\n", text);
    cJSON_free(text);
    return FC_OK;
}

/* Appends a string, number or boolean as a user would type it after --set. */
static bool add_scalar(const cJSON *item, fc_buffer *text) {
    if (cJSON_IsString(item)) {
        fc_buffer_add_text(text, item->valuestring);
    } else if (cJSON_IsBool(item)) {
        fc_buffer_add_text(text, cJSON_IsTrue(item) ? "true" : "false");
    } else if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        fc_buffer_add_text(text, fc_decimal_exact(item->valuedouble).text);
    } else {
        return false;
    }
    return true;
}

fc_status fc_json_value(const cJSON *item, const fc_parameter *parameter, fc_arena *arena,
                        fc_value *value, fc_error *error) {
    const bool is_dims = parameter->field.type == FC_TYPE_DIMS;
    const bool joins = cJSON_IsArray(item) && (parameter->is_list || is_dims);
    fc_buffer text = {0};
    fc_buffer_add_text(&text, "");
    bool plain = joins || add_scalar(item, &text);
    for (const cJSON *part = joins ? item->child : NULL; plain && part != NULL; part = part->next) {
        fc_buffer_add_text(&text, part == item->child ? "" : is_dims ? "x" : ",");
        plain = add_scalar(part, &text);
    }
    const char *copy = text.exhausted ? NULL : fc_arena_copy(arena, fc_text_trim(text.bytes));
    fc_buffer_free(&text);
    if (!plain) {
        const char *given = cJSON_IsNumber(item) ? "a number this large"
                            : cJSON_IsNull(item) ? "null"
                                                 : "a list or an object";
        return FC_REFUSE(error, "%s is not allowed; use %s", given,
                         fc_value_allowed(parameter).text);
    }
    return copy == NULL ? FC_OUT_OF_MEMORY(error)
                        : fc_value_parse(parameter, copy, NULL, value, error);
}

void fc_json_respell_python(char *text) {
    static const char *const spellings[][2] = {{"Infinity", "1e999   "}, {"NaN", "{} "}};
    bool is_quoted = false;
    for (char *at = text; *at != '\0'; at += *at == '\\' && at[1] != '\0' ? 2 : 1) {
        is_quoted ^= *at == '"';
        for (size_t i = 0; !is_quoted && i < FC_COUNT_OF(spellings); i++) {
            if (strncmp(at, spellings[i][0], strlen(spellings[i][0])) == 0) {
                memcpy(at, spellings[i][1], strlen(spellings[i][1]));
            }
        }
    }
}
