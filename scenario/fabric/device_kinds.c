/* In order: a port that only a NIC has, a word in the device's name, and the shape of the graph. */
#include "scenario/fabric/device_kinds.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "core/numeric.h"
#include "topologies/files/formats/format.h"

/* Linux's and NVIDIA's names for adapters. UFM puts the host's name before them. */
static bool is_nic_port(const char *port, const char *device) {
    static const char *const starts[] = {"mlx", "hca", "nic", "ibp",  "ibs",  "enp",    "ens",
                                         "eno", "hsn", "hfi", "rail", "rdma", "bnxt_re"};
    const size_t length = strlen(device);
    bool is_nic = strncasecmp(port, device, length) == 0 && port[length] == ' ' &&
                  !fc_starts_with(port + length, " port");
    for (size_t i = 0; i < FC_COUNT_OF(starts); i++) {
        is_nic |= fc_starts_with(port, starts[i]);
    }
    return is_nic || (fc_starts_with(port, "ib") && isdigit((unsigned char)port[2]) &&
                      strchr(port, '/') == NULL);
}

/* The words of a name are its runs of letters. A long word counts inside another too. */
static bool has_word(const char *name, const char *const *words) {
    enum { TELLING_LETTERS = 4 };
    for (const char *at = name; *at != '\0'; at++) {
        const bool starts = at == name || !isalpha((unsigned char)at[-1]);
        for (const char *const *word = words; *word != NULL; word++) {
            const size_t length = strlen(*word);
            if (strncasecmp(at, *word, length) == 0 &&
                (length >= TELLING_LETTERS || (starts && !isalpha((unsigned char)at[length])))) {
                return true;
            }
        }
    }
    return false;
}

static fc_device_kind kind_by_name(const char *name) {
    static const char *const switches[] = {"leaf", "spine", "switch", "core", "sw",
                                           "ibsw", "tor",   "agg",    NULL};
    static const char *const hosts[] = {"node", "host", "serv", "compute", "worker", "srv",
                                        "gpu",  "dgx",  "hgx",  "cn",      NULL};
    return has_word(name, switches) ? FC_DEVICE_SWITCH
           : has_word(name, hosts)  ? FC_DEVICE_NODE
                                    : FC_DEVICE_UNKNOWN;
}

/* Hosts have fewer cables than the switches that they hang on. Top switches may too, so only those
 * with the commonest count are taken. Returns that count, or 0. */
static uint32_t cables_of_hosts(const fc_listing *listing, bool *is_inner, uint32_t *tally) {
    const fc_device *devices = listing->devices;
    for (uint32_t i = 0; i < 2 * listing->cable_count; i++) {
        const uint32_t own = listing->cables[i / 2].end[i % 2].device;
        const uint32_t far = listing->cables[i / 2].end[1 - i % 2].device;
        is_inner[own] |= devices[own].cables >= devices[far].cables;
    }
    uint32_t commonest = 0;
    for (uint32_t i = 0; i < listing->device_count; i++) {
        const uint32_t cables = devices[i].cables;
        if (!is_inner[i] && devices[i].kind == FC_DEVICE_UNKNOWN &&
            (++tally[cables] > tally[commonest] ||
             (tally[cables] == tally[commonest] && cables < commonest))) {
            commonest = cables;
        }
    }
    return commonest;
}

/* UFM calls the ports of its switches "Port 21" and "Blade 16_Port 2/20". */
static void judge_by_ports(fc_listing *listing) {
    for (uint32_t i = 0; i < 2 * listing->cable_count; i++) {
        const fc_cable_end end = listing->cables[i / 2].end[i % 2];
        const fc_cable_end far = listing->cables[i / 2].end[1 - i % 2];
        fc_device *device = &listing->devices[end.device];
        if (device->kind != FC_DEVICE_UNKNOWN || end.port == NULL) {
            continue;
        }
        if (is_nic_port(end.port, device->name)) {
            device->kind =
                kind_by_name(device->name) == FC_DEVICE_SWITCH ? FC_DEVICE_SWITCH : FC_DEVICE_NODE;
        } else if (fc_starts_with(end.port, "Blade ") || fc_starts_with(end.port, "swp") ||
                   (far.port != NULL && fc_starts_with(far.port, "Blade "))) {
            device->kind = FC_DEVICE_SWITCH;
        }
    }
}

/* With no sign of a switch, hosts that are cabled to hosts form a direct network. */
fc_status fc_listing_guess_kinds(fc_listing *listing, fc_error *error) {
    judge_by_ports(listing);
    uint32_t counts[FC_DEVICE_GATEWAY + 1] = {0};
    for (fc_device *device = listing->devices; device < listing->devices + listing->device_count;
         device++) {
        device->kind =
            device->kind == FC_DEVICE_UNKNOWN ? kind_by_name(device->name) : device->kind;
        counts[device->kind]++;
    }
    bool *is_inner = calloc(listing->device_count + 1, sizeof *is_inner);
    uint32_t *tally = calloc(2 * (size_t)listing->cable_count + 1, sizeof *tally);
    const bool has_room = is_inner != NULL && tally != NULL;
    const uint32_t cables = has_room ? cables_of_hosts(listing, is_inner, tally) : 0;
    const bool knows_hosts = counts[FC_DEVICE_NODE] > 0;
    const bool shows_hosts = cables > 0 && 2 * tally[cables] > counts[FC_DEVICE_UNKNOWN];
    const bool is_direct = !shows_hosts && !knows_hosts && counts[FC_DEVICE_SWITCH] == 0;
    for (uint32_t i = 0; has_room && i < listing->device_count; i++) {
        fc_device *device = &listing->devices[i];
        const bool is_host =
            !is_inner[i] && (device->cables == 1 || (shows_hosts && device->cables <= cables));
        if (device->kind == FC_DEVICE_UNKNOWN) {
            device->kind = is_direct || is_host ? FC_DEVICE_NODE : FC_DEVICE_SWITCH;
        }
    }
    free(is_inner);
    free(tally);
    return has_room ? FC_OK : FC_OUT_OF_MEMORY(error);
}
