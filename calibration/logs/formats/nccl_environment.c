/* What a log shows of the library's setup: its variables, and its own account under
 * NCCL_DEBUG=INFO. A variable's value is only ever matched, never kept. */
#include <strings.h>

#include "calibration/logs/formats/nccl.h"

static const char PREFIX[] = "NCCL_";

enum { LONGEST_VALUE = 256 };

/* A variable gives its clue while it has one of these values. */
static const struct {
    const char *name, *values[2];
    fc_clue clue;
} switches[] = {
    {"IB_DISABLE", {"1"}, FC_CLUE_NO_VERBS},
    {"NET", {"Socket"}, FC_CLUE_SOCKETS},
    {"NET_GDR_LEVEL", {"0", "LOC"}, FC_CLUE_NO_GPUDIRECT},
    {"P2P_DISABLE", {"1"}, FC_CLUE_NO_PEER_TO_PEER},
    {"P2P_LEVEL", {"0", "LOC"}, FC_CLUE_NO_PEER_TO_PEER},
    {"NVLS_ENABLE", {"0"}, FC_CLUE_NO_NVLS},
    {"COLLNET_ENABLE", {"0"}, FC_CLUE_NO_SHARP},
};

static const struct {
    const char *name;
    fc_algorithm algorithm;
} algorithms[] = {
    {"Ring", FC_ALGORITHM_RING},          {"Tree", FC_ALGORITHM_TREE},
    {"NVLS", FC_ALGORITHM_NVLS},          {"NVLSTree", FC_ALGORITHM_NVLS_TREE},
    {"CollNet", FC_ALGORITHM_SHARP},      {"CollNetDirect", FC_ALGORITHM_SHARP},
    {"CollNetChain", FC_ALGORITHM_SHARP},
};

/* One name, perhaps after "allreduce:". A list leaves the library a choice. */
static void read_algorithm(fc_nccl_variables *variables, const char *value) {
    static const char scope[] = "allreduce:";
    variables->forces_only_allreduce = strncasecmp(value, scope, strlen(scope)) == 0;
    const char *name = value + (variables->forces_only_allreduce ? strlen(scope) : 0);
    variables->algorithm = FC_ALGORITHM_AUTO;
    for (size_t i = 0; i < FC_COUNT_OF(algorithms); i++) {
        if (strcasecmp(name, algorithms[i].name) == 0) {
            variables->algorithm = algorithms[i].algorithm;
        }
    }
}

static void read_protocol(fc_nccl_variables *variables, const char *value) {
    variables->protocol = FC_PROTOCOL_AUTO;
    for (fc_protocol protocol = 0; fc_protocol_names[protocol] != NULL; protocol++) {
        if (strcasecmp(value, fc_protocol_names[protocol]) == 0) {
            variables->protocol = protocol;
        }
    }
}

/* "mlx5_0:1,mlx5_1". A list of those to leave out, or a prefix such as "mlx5", counts none. */
static int64_t nics_named(const char *value) {
    const bool is_exact = value[0] == '=';
    int64_t count = 0;
    for (const char *name = value; *name != '\0'; count++) {
        const size_t length = strcspn(name, ",:");
        const bool is_whole = length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9' &&
                              !(length == strlen("mlx5") && fc_word_starts(name, "mlx"));
        if (strpbrk(name, "^$") != NULL || !(is_exact || is_whole)) {
            return 0;
        }
        name += strcspn(name, ",");
        name += *name == ',';
    }
    return count;
}

static void assign(fc_nccl_variables *variables, const char *name, size_t length,
                   const char *quoted) {
    char variable[LONGEST_VALUE] = "";
    char value[LONGEST_VALUE] = "";
    quoted += strspn(quoted, "'\"");
    const size_t span = strcspn(quoted, "'\"");
    if (length >= sizeof variable || span >= sizeof value) {
        return;
    }
    memcpy(variable, name, length);
    memcpy(value, quoted, span - (span > 0 && strchr(".;", quoted[span - 1]) != NULL));
    for (size_t i = 0; i < FC_COUNT_OF(switches); i++) {
        if (strcmp(variable, switches[i].name) == 0) {
            const char *const *values = switches[i].values;
            const bool gives_clue = strcasecmp(value, values[0]) == 0 ||
                                    (values[1] != NULL && strcasecmp(value, values[1]) == 0);
            variables->switches = (variables->switches & ~(1U << i)) | (unsigned)gives_clue << i;
        }
    }
    if (strcmp(variable, "ALGO") == 0) {
        read_algorithm(variables, value);
    } else if (strcmp(variable, "PROTO") == 0) {
        read_protocol(variables, value);
    } else if (strcmp(variable, "IB_HCA") == 0) {
        variables->nics = nics_named(value);
    }
}

/* "NCCL_X=V", "unset NCCL_X", or the library's "NCCL_X set by environment to V". */
static void read_variables(fc_nccl_variables *variables, const fc_log_line *line) {
    for (size_t i = 0; i < line->count && line->words[i][0] != '#'; i++) {
        const char *name = line->words[i][0] != '$' ? strstr(line->words[i], PREFIX) : NULL;
        if (name == NULL) {
            continue;
        }
        name += strlen(PREFIX);
        const size_t length = strcspn(name, "=");
        if (name[length] == '=') {
            assign(variables, name, length, name + length + 1);
        } else if (strcmp(fc_line_word(line, i + 1), "set") == 0) {
            assign(variables, name, length, fc_line_word(line, fc_line_find(line, "to") + 1));
        } else if (fc_line_has(line, "unset")) {
            assign(variables, name, length, "");
        }
    }
}

/* "NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1+mlx5_2:1/RoCE [RO]; OOB eth0:..." */
static int64_t nics_listed(const fc_log_line *line) {
    int64_t count = 0;
    for (size_t i = 0; i < line->count; i++) {
        const char *word = line->words[i];
        if (word[0] == '[' && (strstr(word, "/IB") != NULL || strstr(word, "/RoCE") != NULL)) {
            for (; word != NULL; word = strchr(word + 1, '+')) {
                count++;
            }
        }
    }
    return count;
}

static void read_channel(fc_nccl_account *account, const fc_log_line *line, size_t via) {
    const char *path = fc_line_word(line, via);
    if (fc_word_starts(path, "NET/")) {
        const bool is_direct =
            strstr(path, "GDRDMA") != NULL || strstr(fc_line_word(line, via + 1), "GDRDMA") != NULL;
        account->uses_sockets |= fc_word_starts(path, "NET/Socket");
        account->uses_gpudirect |= is_direct;
        account->stages_network |= !is_direct;
    }
    account->uses_peer_to_peer |= fc_word_starts(path, "P2P");
    account->stages_peers |= fc_word_starts(path, "SHM") || fc_line_says(line, "via direct shared");
}

static void read_account(fc_nccl_account *account, const fc_log_line *line) {
    const char *network = fc_line_word(line, fc_line_after(line, "Using network"));
    const char *provider = fc_line_word(line, fc_line_after(line, "Selected Provider is"));
    if (*network != '\0') {
        account->names_network = true;
        account->uses_sockets |= strcmp(network, "Socket") == 0;
        account->uses_plugin |= !fc_word_starts(network, "IB");
    }
    account->uses_sockets |= fc_word_starts(provider, "tcp") || fc_word_starts(provider, "sockets");
    const int64_t nics = fc_line_says(line, "NET/IB : Using") ? nics_listed(line) : 0;
    if (nics > 0 && (account->nics == 0 || nics < account->nics)) {
        account->nics = nics;
    }
    read_channel(account, line, fc_line_find(line, "via") + 1);
    account->has_far_nic |= fc_line_says(line, "RDMA Disabled") && fc_line_has(line, "(distance");
    account->lacks_nvls |= fc_line_says(line, "NVLS multicast support is not available");
}

void fc_nccl_read_environment(fc_nccl_environment *environment, const fc_log_line *line) {
    const bool is_library = fc_line_says(line, "NCCL INFO");
    read_variables(&environment->of_run, line);
    if (is_library) {
        read_account(&environment->account, line);
    } else if (!fc_nccl_names_program(line) && !fc_line_has(line, "-x")) {
        read_variables(&environment->of_shell, line);
    }
}

/* What the library says that it did overrules what a variable asked of it. */
static unsigned clues_of(const fc_nccl_variables *variables, const fc_nccl_account *account) {
    unsigned clues = 0;
    for (size_t i = 0; i < FC_COUNT_OF(switches); i++) {
        clues |= (variables->switches >> i & 1) != 0 ? (unsigned)switches[i].clue : 0;
    }
    const struct {
        fc_clue clue;
        bool is_shown, is_refuted;
    } findings[] = {
        {FC_CLUE_SOCKETS, account->uses_sockets, account->names_network && !account->uses_sockets},
        {FC_CLUE_NO_VERBS, false, account->names_network},
        {FC_CLUE_NO_GPUDIRECT, account->stages_network, account->uses_gpudirect},
        {FC_CLUE_FAR_NIC, account->has_far_nic, account->uses_gpudirect},
        {FC_CLUE_NO_PEER_TO_PEER, account->stages_peers, account->uses_peer_to_peer},
        {FC_CLUE_NO_NVLS, account->lacks_nvls, false},
    };
    for (size_t i = 0; i < FC_COUNT_OF(findings); i++) {
        clues |= findings[i].is_shown ? (unsigned)findings[i].clue : 0;
        clues &= findings[i].is_refuted ? ~(unsigned)findings[i].clue : ~0U;
    }
    return clues;
}

void fc_nccl_apply_environment(fc_nccl_environment *environment, fc_log_run *run) {
    const fc_nccl_variables *variables = &environment->of_run;
    const fc_nccl_account *account = &environment->account;
    run->notes.clues = clues_of(variables, account);
    if (!account->uses_plugin) {
        run->notes.named_nics = account->nics > 0 ? account->nics : variables->nics;
    }
    if (!variables->forces_only_allreduce || run->ops == FC_OP_BIT(FC_OP_ALLREDUCE)) {
        run->forced_algorithm = variables->algorithm;
    }
    run->forced_protocol = variables->protocol;
    environment->of_run = environment->of_shell;
    environment->account = (fc_nccl_account){0};
}
