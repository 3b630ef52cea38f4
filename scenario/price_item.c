#include "scenario/price_item.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

static const char server_words[] = "dgx hgx gpu compute training with nic";
static const char module_words[] = "optical module single port";

static const fc_price_kind kinds[] = {
    {"server", "costs.server_price", FC_PRICE_OF_GPU, .also = server_words},
    {"rack", "costs.server_price", FC_PRICE_OF_GPU, .also = server_words},
    {"server-without-nics", "costs.server_price", FC_PRICE_OF_GPU, "costs.included_nic_price",
     .also = server_words},
    {"rental", "costs.rental_price", FC_PRICE_OF_GPU, .also = "cloud gpu hour per gpu"},
    {"switch", "switch_price", FC_PRICE_OF_LINK, .has_ports = true, .also = "network"},
    {"switch-port", "switch_port_price", FC_PRICE_OF_LINK, "switch_price", .also = "network"},
    {"reduction-premium", "reduction_premium", FC_PRICE_OF_LINK, .also = "switch"},
    {"nic", "nic_price", FC_PRICE_OF_LINK, .has_ports = true, .also = "network card single port"},
    {"copper-cable", "copper_cable_price", FC_PRICE_OF_LINK, .also = "passive"},
    {"active-cable", "active_cable_price", FC_PRICE_OF_LINK, .also = ""},
    {"fibre", "fibre_price", FC_PRICE_OF_LINK, .also = "optical cable"},
    {"long-fibre", "long_fibre_price", FC_PRICE_OF_LINK, .also = "optical cable"},
    {"transceiver", "transceiver_price", FC_PRICE_OF_LINK, .has_ports = true, .also = module_words},
    {"switch-transceiver", "switch_transceiver_price", FC_PRICE_OF_LINK, .has_ports = true,
     .also = module_words},
    {"long-reach-transceiver", "long_transceiver_price", FC_PRICE_OF_LINK, .has_ports = true,
     .also = module_words},
    {"optical-switch", "optical.switch_price", FC_PRICE_OF_ANYTHING, .also = ""},
    {"electricity", "costs.electricity_price", FC_PRICE_OF_ANYTHING, .also = "kwh"},
    {"fibre-lease", "costs.fibre_lease_price", FC_PRICE_OF_ANYTHING, .also = "dark km month"},
    {"hosting", "costs.hosting_price", FC_PRICE_OF_ANYTHING, .also = "kw month"},
};

static const char idle_words[] = "nvidia amd per each ea pc pcs unit price for of";

/* An InfiniBand generation implies its rate, so that "400G NDR" is read and "800G NDR", which is
 * two ports, is not. */
static const struct {
    const char *word, *meaning;
} synonyms[] = {
    {"servers", "server"},
    {"node", "server"},
    {"nodes", "server"},
    {"racks", "rack"},
    {"gpus", "gpu"},
    {"8x", "8 gpu"},
    {"nvl72", "72 gpu"},
    {"rent", "rental"},
    {"switches", "switch"},
    {"ports", "port"},
    {"twin", "2"},
    {"dual", "2"},
    {"nics", "nic"},
    {"hca", "nic"},
    {"adapter", "nic"},
    {"adapters", "nic"},
    {"cables", "cable"},
    {"dac", "copper cable"},
    {"fiber", "fibre"},
    {"fibers", "fibre"},
    {"fibres", "fibre"},
    {"transceivers", "transceiver"},
    {"optics", "transceiver"},
    {"sharp", "reduction"},
    {"energy", "electricity"},
    {"colocation", "hosting"},
    {"ib", "infiniband"},
    {"edr", "infiniband edr 100g"},
    {"hdr", "infiniband hdr 200g"},
    {"ndr", "infiniband ndr 400g"},
    {"xdr", "infiniband xdr 800g"},
    {"rocev2", "roce"},
    {"100gbe", "100g"},
    {"200gbe", "200g"},
    {"400gbe", "400g"},
    {"800gbe", "800g"},
};

enum { MAX_WORDS = 48, WORD_BYTES = 24 };

typedef struct {
    char at[MAX_WORDS][WORD_BYTES]; /* in lower case */
    size_t count;
} words;

/* The bytes of the space or punctuation that the text starts with. */
static size_t gap_at(const char *text) {
    const size_t spaces = (size_t)(fc_text_skip_spaces(text) - text);
    return spaces > 0 ? spaces : strspn(text, "\r\n-_/,()");
}

/* Takes the next word off `text`; false after the last. */
static bool next_word(const char **text, char *word) {
    while (gap_at(*text) > 0) {
        *text += gap_at(*text);
    }
    size_t length = 0;
    for (; **text != '\0' && gap_at(*text) == 0; ++*text) {
        if (length + 1 < WORD_BYTES) {
            word[length++] = (char)tolower((unsigned char)**text);
        }
    }
    word[length] = '\0';
    return length > 0;
}

static const char *meaning_of(const char *word) {
    for (size_t i = 0; i < FC_COUNT_OF(synonyms); i++) {
        if (strcmp(word, synonyms[i].word) == 0) {
            return synonyms[i].meaning;
        }
    }
    return word;
}

static size_t digits_at(const char *word) {
    return strspn(word, "0123456789");
}

/* "per GPU" is one word, so that the price of a GPU is not taken for that of a GPU server. */
static void add_words(const char *text, words *list) {
    for (char word[WORD_BYTES]; next_word(&text, word);) {
        const char *meaning = meaning_of(word);
        while (list->count < MAX_WORDS && next_word(&meaning, list->at[list->count])) {
            char *added = list->at[list->count];
            if (list->count > 0 && strcmp(list->at[list->count - 1], "per") == 0 &&
                strcmp(added, "gpu") == 0) {
                snprintf(added, WORD_BYTES, "per GPU");
            }
            list->count++;
        }
    }
}

/* The first of `list` that `known` lacks, or NULL. */
static const char *stranger(const words *list, const words *known) {
    for (size_t i = 0; i < list->count; i++) {
        size_t place = 0;
        while (place < known->count && strcmp(list->at[i], known->at[place]) != 0) {
            place++;
        }
        if (place == known->count) {
            return list->at[i];
        }
    }
    return NULL;
}

/* Whether all of the name's words are said, and they are more than `most`, which it then raises. */
static bool is_better_match(const char *name, const words *said, size_t *most) {
    words own = {0};
    add_words(name, &own);
    if (own.count <= *most || stranger(&own, said) != NULL) {
        return false;
    }
    *most = own.count;
    return true;
}

static fc_status find_kind(const char *description, const words *said, fc_price_item *item,
                           fc_error *error) {
    char names[FC_MESSAGE_BYTES / 2] = "";
    size_t most = 0;
    for (const fc_price_kind *kind = kinds; kind < kinds + FC_COUNT_OF(kinds); kind++) {
        item->kind = is_better_match(kind->name, said, &most) ? kind : item->kind;
        fc_text_append(names, sizeof names, "%s%s", kind == kinds ? "" : ", ", kind->name);
    }
    if (item->kind == NULL) {
        return FC_REFUSE(error, "item \"%.60s\" is not known; use %s", description, names);
    }
    return FC_OK;
}

/* A member wins over its family. */
static fc_preset_id find_hardware(const words *said, fc_preset_kind kind) {
    const fc_catalog *catalog = fc_builtin_catalog();
    fc_preset_id found = 0;
    size_t most = 0;
    for (size_t id = 1; id < catalog->preset_count; id++) {
        size_t to_beat = found != 0 && fc_preset_descends((fc_preset_id)id, found) ? 0 : most;
        if (catalog->presets[id].kind == kind &&
            is_better_match(catalog->presets[id].name, said, &to_beat)) {
            found = (fc_preset_id)id;
            most = to_beat;
        }
    }
    return found;
}

/* The number before "gpu", which becomes a known word. */
static double take_gpus(const words *said, words *known) {
    for (size_t i = 0; i + 1 < said->count; i++) {
        if (strcmp(said->at[i + 1], "gpu") == 0 && said->at[i][digits_at(said->at[i])] == '\0') {
            add_words(said->at[i], known);
            return strtod(said->at[i], NULL);
        }
    }
    return 0;
}

static bool is_rate(const char *word) {
    return digits_at(word) > 0 && strcmp(meaning_of(word) + digits_at(word), "g") == 0;
}

static void remove_words(words *list, size_t first, size_t count) {
    list->count -= count;
    memmove(list->at[first], list->at[first + count], (list->count - first) * WORD_BYTES);
}

/* Takes the count out of "64 port", "64 x 400g", "64x 400g" or "64x400g". A count before anything
 * else stays, since it may be a quantity. */
static double take_ports(words *said) {
    for (size_t i = 0; i < said->count; i++) {
        char *word = said->at[i];
        const char *rest = word + digits_at(word);
        const char *next = i + 1 < said->count ? said->at[i + 1] : "";
        const double ports = strtod(word, NULL);
        if (rest == word || ports == 0) {
            continue;
        }
        if (*rest == 'x' && is_rate(rest + 1)) {
            const char *rate = meaning_of(rest + 1);
            memmove(word, rate, strlen(rate) + 1);
        } else if (strcmp(rest, "x") == 0 && is_rate(next)) {
            remove_words(said, i, 1);
        } else if (*rest == '\0' &&
                   (strcmp(next, "port") == 0 ||
                    (strcmp(next, "x") == 0 && i + 2 < said->count && is_rate(said->at[i + 2])))) {
            remove_words(said, i, 2);
        } else {
            continue;
        }
        return ports;
    }
    return 0;
}

fc_status fc_price_item_read(const char *description, fc_price_item *item, fc_error *error) {
    words said = {0};
    add_words(description, &said);
    if (said.count == MAX_WORDS) {
        return FC_REFUSE(error, "item \"%.60s\" must have under %d words", description, MAX_WORDS);
    }
    *item = (fc_price_item){.ports = take_ports(&said)};
    FC_TRY(find_kind(description, &said, item, error));
    const fc_price_kind *kind = item->kind;
    words known = {0};
    add_words(idle_words, &known);
    add_words(kind->name, &known);
    add_words(kind->also, &known);
    item->gpus = take_gpus(&said, &known);
    if (kind->scope != FC_PRICE_OF_ANYTHING) {
        const bool of_gpu = kind->scope == FC_PRICE_OF_GPU;
        item->hardware = find_hardware(&said, of_gpu ? FC_PRESET_GPU : FC_PRESET_LINK);
        if (item->hardware == 0) {
            return FC_REFUSE(error,
                             "\"%.60s\" names no hardware for a %s; add a name from `fabricast "
                             "list presets`, such as %s",
                             description, kind->name, of_gpu ? "h100" : "ib-ndr");
        }
        add_words(fc_preset_of(item->hardware)->title, &known);
    }
    for (fc_preset_id id = item->hardware; id != 0; id = fc_preset_of(id)->base) {
        add_words(fc_preset_of(id)->name, &known);
    }
    const char *unknown = stranger(&said, &known);
    if (unknown != NULL) {
        return FC_REFUSE(error,
                         "\"%s\" in \"%.80s\" is not understood; if this is the one price for %s "
                         "(%s), move that word to a column named note",
                         unknown, description,
                         item->hardware != 0 ? fc_preset_of(item->hardware)->name : "all hardware",
                         kind->name);
    }
    return FC_OK;
}
