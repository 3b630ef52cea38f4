#include "scenario/hints.h"

#include <ctype.h>
#include <stdio.h>

#include "core/text.h"

/* Names that people give to parameters, beyond the parameters' own words. */
static const struct {
    const char *names; /* separated by commas */
    const char *keys;  /* separated by spaces, the likeliest first */
} everyday_names[] = {
    {"gpus,ranks,nranks,ngpus,world size,cluster size,accelerators,devices,chips,nodes,nnodes,"
     "servers,hosts",
     "cluster.gpus job.gpus job.nodes"},
    {"gpu model,gpu name,accelerator,device,chip", "cluster.gpu goal.candidate_gpus"},
    {"model,llm", "model.preset model.hf_config model.layers model.hidden"},
    {"network,interconnect,nic", "network.link goal.candidate_links network.topology"},
    {"link speed,link rate,nic speed,port speed,network speed,line rate",
     "network.rate network.link"},
    {"nics", "network.nics_per_node"},
    {"taper,blocking,blocking factor,oversubscription ratio", "network.oversubscription"},
    {"operation,collective,benchmark", "collective.op"},
    {"size,message size,msg size,bytes",
     "collective.size link.size training.micro_batch collective.tokens"},
    {"tokens", "training.tokens collective.tokens"},
    {"algorithm,algo", "collective.algorithm training.dispatcher"},
    {"dtype,data type,datatype", "collective.dtype training.precision serving.precision"},
    {"imbalance", "collective.imbalance training.expert_imbalance"},
    {"batch,batch size,global batch size,gbs", "training.global_batch serving.concurrency"},
    {"micro batch size,microbatch,microbatch size,mbs", "training.micro_batch"},
    {"sequence length,seq length,seqlen,context length", "training.seq_len serving.input_tokens"},
    {"tensor parallel,tensor parallelism,tp size", "training.tp serving.tp"},
    {"pipeline parallel,pipeline parallelism,pp size", "training.pp serving.pp"},
    {"expert parallel,expert parallelism,ep size", "training.ep serving.ep"},
    {"context parallel,context parallelism,cp size", "training.cp"},
    {"input length,prompt tokens,prompt length,isl", "serving.input_tokens"},
    {"output length,osl", "serving.output_tokens"},
    {"qps,rps,requests per second", "serving.request_rate"},
};

/* Names of minor parameters that a buyer's sheet is far likelier to use in their everyday sense. */
static const char label_words[] = "name cost offer fabric measured rows header count file log "
                                  "source note notes block preset";

/* The words of a name in lower case and in the singular, without those that add nothing. A plural
 * or a word such as "count" makes it a number: "# GPUs", "GPU count" and "gpus" are the same. */
typedef struct {
    char words[64];
    bool is_number;
} gist;

static gist gist_of(const char *name, size_t length) {
    gist found = {.is_number = memchr(name, '#', length) != NULL};
    for (const char *at = name, *end = name + length; at < end;) {
        char word[32] = "";
        size_t letters = 0;
        while (at < end && isalnum((unsigned char)*at) && letters + 1 < sizeof word) {
            word[letters++] = (char)tolower((unsigned char)*at++);
            if (at < end && islower((unsigned char)at[-1]) && isupper((unsigned char)*at)) {
                break;
            }
        }
        at += letters == 0;
        if (letters == 0 || fc_text_has_word("of per the type kind", word)) {
            continue;
        }
        if (fc_text_has_word("count number num n no nr qty quantity total", word)) {
            found.is_number = true;
            continue;
        }
        if (letters > 3 && word[letters - 1] == 's' && word[letters - 2] != 's') {
            word[letters - 1] = '\0';
            found.is_number = true;
        }
        fc_text_append(found.words, sizeof found.words, "%s ", word);
    }
    return found;
}

static bool has_gist(const gist *wanted, const char *name, size_t length) {
    const gist other = gist_of(name, length);
    return wanted->is_number == other.is_number && strcmp(wanted->words, other.words) == 0;
}

static void add_meaning(fc_meanings *meanings, fc_key key, const fc_key_filter *read) {
    if (meanings->count < FC_MOST_MEANINGS && fc_key_passes(read, key) &&
        !fc_key_parameter(key)->is_label) {
        meanings->keys[meanings->count++] = key;
    }
}

static void add_listed(fc_meanings *meanings, const char *keys, const fc_key_filter *read) {
    for (size_t length = 0; *keys != '\0'; keys += length + (keys[length] == ' ')) {
        fc_key_name name;
        fc_key key;
        length = strcspn(keys, " ");
        snprintf(name.text, sizeof name.text, "%.*s", (int)length, keys);
        if (fc_key_named(name.text, &key)) {
            add_meaning(meanings, key, read);
        }
    }
}

/* Of two keys with one name, the network's is likelier than the scale-up fabric's. */
fc_meanings fc_plain_meanings(const char *name, const fc_key_filter *read) {
    fc_meanings meanings = {0};
    const gist wanted = gist_of(name, strlen(name));
    if (wanted.words[0] == '\0' || fc_text_has_word(label_words, name)) {
        return meanings;
    }
    for (size_t i = 0; i < FC_COUNT_OF(everyday_names); i++) {
        bool matches = false;
        size_t length = 0;
        for (const char *at = everyday_names[i].names; *at != '\0' && !matches;
             at += length + (at[length] == ',')) {
            length = strcspn(at, ",");
            matches = has_gist(&wanted, at, length);
        }
        add_listed(&meanings, matches ? everyday_names[i].keys : "", read);
    }
    for (int is_scale_up = 0; is_scale_up < 2; is_scale_up++) {
        for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
            const char *own = fc_key_parameter(key)->name;
            const fc_key_name full = fc_key_full_name(key);
            if ((fc_key_fabric_of(key) == FC_SCALE_UP_FABRIC) == is_scale_up &&
                (has_gist(&wanted, own, strlen(own)) ||
                 has_gist(&wanted, full.text, strlen(full.text)))) {
                add_meaning(&meanings, key, read);
            }
        }
    }
    return meanings;
}

/* A right name in the wrong section counts as this many edits; `network` wins over `scale_up`. */
enum { WRONG_SECTION_EDITS = 2 };

fc_key fc_key_nearest(const char *name, const fc_key_filter *read, size_t *distance) {
    const char *dot = strrchr(name, '.');
    fc_key nearest = {0};
    *distance = SIZE_MAX;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const size_t whole = fc_text_distance(name, fc_key_full_name(key).text);
        const size_t part = dot == NULL ? fc_text_distance(name, fc_key_parameter(key)->name)
                                        : fc_text_distance(dot + 1, fc_key_parameter(key)->name) +
                                              WRONG_SECTION_EDITS;
        const size_t edits = whole < part ? whole : part;
        if ((edits < *distance || (edits == *distance && whole > part &&
                                   fc_key_fabric_of(nearest) == FC_SCALE_UP_FABRIC)) &&
            fc_key_passes(read, key)) {
            *distance = edits;
            nearest = key;
        }
    }
    return nearest;
}

/* A slip of the fingers in any key comes first, since one file may serve several studies. */
static fc_key suggestion_for(const char *name, const fc_key_filter *read) {
    const char *dot = strrchr(name, '.');
    size_t distance = 0;
    const fc_key anywhere = fc_key_nearest(name, NULL, &distance);
    if (dot != NULL && distance < WRONG_SECTION_EDITS) {
        return anywhere;
    }
    const fc_meanings meanings = fc_plain_meanings(dot != NULL ? dot + 1 : name, read);
    if (meanings.count > 0) {
        return meanings.keys[0];
    }
    size_t own_distance = 0;
    const fc_key own = fc_key_nearest(name, read, &own_distance);
    return own_distance <= distance + WRONG_SECTION_EDITS ? own : anywhere;
}

fc_status fc_key_find_for(const char *full_name, const fc_key_filter *read, fc_key *key,
                          fc_error *error) {
    if (fc_key_named(full_name, key)) {
        return FC_OK;
    }
    if (error == NULL) {
        return FC_BAD_INPUT;
    }
    return FC_REFUSE(
        error,
        "unknown key \"%.80s\"; the nearest is %s (`fabricast list parameters` gives them all)",
        full_name, fc_key_full_name(suggestion_for(full_name, read)).text);
}
