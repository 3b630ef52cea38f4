#include "scenario/quote/facts.h"

#include <math.h>

enum {
    RACK_GPUS = 72,
    TRAY_GPUS = 4,
    MOST_PORTS = 2048,
    MOST_NICS = 128,
    MOST_YEARS = 10,
    MOST_DRIVE_TERABYTES = 128
};

static const char gigabits[] = "g,gb,gbe,gbps,gbit*,gbs,gbase*,ge,gig,gige";
static const char terabits[] = "t,tb,tbe,tbps,tbit*";
static const char memories[] = "hbm*,ram,ddr*,ssd,nvme,memory,rdimm*,dimm*,lpddr*,sata";
static const char cages[] = "osfp*,qsfp*,qdd,sfp*";
static const char nic_names[] = "nic,nics,supernic*,hca*,adapter*,connectx*,cx,cx6,cx7,cx8,cx9,"
                                "pollara,thor*,bluefield*,bf3,bf,ndr*,xdr,hdr,infiniband";

/* Where the words differ from the preset's name, or name one of several that start alike. */
static const struct {
    const char *phrases, *needs, *preset;
} gpu_spellings[] = {
    {"gb300*,b300", "gb300*,nvl72,nvl 72", "gb300"},
    {"gb200*,b200", "gb200*,nvl72,nvl 72", "gb200"},
    {"h100 nvl,h100nvl", NULL, "h100-nvl"},
    {"h100 pcie,h100 80 gb pcie", NULL, "h100-pcie"},
    {"a100 pcie,a100 80 gb pcie", NULL, "a100-pcie"},
    {"a100 40,a100 sxm4 40", NULL, "a100-40gb"},
    {"a100", NULL, "a100-80gb"},
    {"mi355*,mi 355", NULL, "mi355x"},
    {"mi350*,mi 350", NULL, "mi350x"},
    {"mi325*,mi 325", NULL, "mi325x"},
    {"mi300,mi 300", NULL, "mi300x"},
    {"gaudi 3", NULL, "gaudi3"},
    {"vr200", NULL, "rubin"},
};

/* As recalled from the makers' data sheets, not verified. They serve where the description itself
 * gives no ports. */
static const struct {
    const char *phrases;
    double ports, gbps;
} switch_models[] = {
    {"qm97*,mqm97*,quantum 2,quantum2", 64, 400},
    {"qm87*,mqm87*", 40, 200},
    {"q3200*", 72, 800},
    {"q34*,quantum x 800", 144, 800},
    {"sn56*,z9864*,as9817*,qfx5240*,ds5000,7060 x 6 64,9364 e,tomahawk 5,tomahawk5,th5", 64, 800},
    {"7060 x 6 32", 32, 800},
    {"sn54*,z9664*,as9736*,qfx5230*,7060 dx5 64,tomahawk 4,tomahawk4", 64, 400},
    {"sn47*,msn47*,z9432*,as9716*,as9726*,qfx5220*", 32, 400},
    {"sn46*,msn46*", 64, 100},
    {"sn2201,msn2201*,as4610*,n3248*,7010 tx", 48, 1},
};

static const struct {
    const char *phrases;
    double gbps;
} implied_rates[] = {
    {"ndr200,ndr 200,hdr", 200},
    {"hdr100,edr", 100},
    {"xdr*,connectx 8,connectx8,cx 8,cx8", 800},
    {"ndr,ndr400,connectx 7,connectx7,cx 7,cx7,pollara,thor 2,thor2,supernic*", 400},
    {"connectx 6,connectx6,cx 6,cx6", 200},
};

static bool names_preset(const fc_wording *words, size_t at, const char *name) {
    fc_wording own;
    own.count = 0;
    fc_wording_add(&own, name);
    for (size_t i = 0; i < own.count; i++) {
        if (!fc_wording_is_at(words, at + i, own.at[i])) {
            return false;
        }
    }
    return true;
}

fc_preset_id fc_gpu_named(const fc_wording *words, size_t *at) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (*at = 0; *at < words->count; ++*at) {
        for (size_t i = 0; i < FC_COUNT_OF(gpu_spellings); i++) {
            const char *needs = gpu_spellings[i].needs;
            if (fc_wording_is_at(words, *at, gpu_spellings[i].phrases) &&
                (needs == NULL || fc_wording_has(words, needs))) {
                return fc_preset_find(FC_PRESET_GPU, gpu_spellings[i].preset);
            }
        }
        for (size_t id = 1; id < catalog->preset_count; id++) {
            const fc_preset *preset = &catalog->presets[id];
            if (preset->kind == FC_PRESET_GPU && !preset->is_family &&
                strncmp(preset->name, words->at[*at], strlen(words->at[*at])) == 0 &&
                names_preset(words, *at, preset->name)) {
                return (fc_preset_id)id;
            }
        }
    }
    return 0;
}

/* The count in "8x NVIDIA HGX H100", for the name at `at`; 0 if its clause has none. */
static double count_before(const fc_wording *words, size_t at) {
    for (size_t back = at; back > 0 && !fc_wording_is_at(words, back, "|,+"); back--) {
        if (fc_wording_is_at(words, back, "x") && fc_wording_number(words, back - 1) > 0) {
            return fc_wording_number(words, back - 1);
        }
    }
    return 0;
}

double fc_gpus_counted(const fc_wording *words) {
    const size_t clause = fc_wording_clause_end(words, 0);
    const bool is_tray = fc_wording_find(words, 0, clause, "tray*,node,sled") < clause &&
                         fc_wording_find(words, 0, clause, "rack") == clause;
    if (!is_tray && fc_wording_has(words, "nvl72,nvl 72")) {
        return RACK_GPUS;
    }
    double gpus = fc_wording_number_before(words, "gpu,gpus,way,x gpu*,oam,x oam,blackwell");
    size_t named = 0;
    for (fc_wording rest = *words; gpus == 0 && fc_gpu_named(&rest, &named) != 0;) {
        const bool is_trailing = fc_wording_is_at(words, named + 1, "x");
        gpus = is_trailing ? fc_wording_number(words, named + 2) : count_before(words, named);
        gpus *= fc_wording_is_at(words, named + 1, "superchip*,grace blackwell superchip*") ? 2 : 1;
        rest.at[named][0] = '?';
    }
    gpus = gpus == 0 && (is_tray || fc_wording_has(words, "nvl4")) &&
                   fc_wording_has(words, "gb200,gb300")
               ? TRAY_GPUS
               : gpus;
    return gpus <= RACK_GPUS && gpus == floor(gpus) ? gpus : 0;
}

double fc_usual_server_gpus(fc_preset_id gpu) {
    fc_key key = {0};
    fc_key_named("costs.server_gpus", &key);
    return fc_preset_number(gpu, key);
}

size_t fc_find_switch_model(const fc_wording *words, size_t first, size_t end) {
    for (size_t i = 0; i < FC_COUNT_OF(switch_models); i++) {
        end = fc_wording_find(words, first, end, switch_models[i].phrases);
    }
    return end;
}

double fc_oversubscription_promised(const fc_wording *words) {
    if (!fc_wording_has(words,
                        "oversubscri*,over subscri*,blocking,nonblocking,taper*,bisection")) {
        return 0;
    }
    const double ratio = fc_wording_number_before(words, ": 1,to 1");
    return ratio >= 1 && ratio <= 64                                          ? ratio
           : fc_wording_has(words, "non blocking,nonblocking,full bisection") ? 1
                                                                              : 0;
}

/* The rate of a port that starts at this word, in Gb/s; 0 if it is none. */
static double rate_at(const fc_wording *words, size_t at) {
    static const double port_gbps[] = {1, 10, 25, 40, 50, 100, 200, 400, 800, 1600};
    const double number = fc_wording_number(words, at);
    const double gbps = fc_wording_is_at(words, at + 1, gigabits)   ? number
                        : fc_wording_is_at(words, at + 1, terabits) ? round(1000 * number)
                                                                    : 0;
    for (size_t i = 0; i < FC_COUNT_OF(port_gbps); i++) {
        if (gbps == port_gbps[i] && !fc_wording_is_at(words, at + 2, memories)) {
            return gbps;
        }
    }
    return 0;
}

static double stated_rate(const fc_wording *words, size_t first, size_t end) {
    double gbps = 0;
    for (size_t at = first; at < end; at++) {
        gbps = fc_max(gbps, rate_at(words, at));
    }
    return gbps;
}

static double implied_rate(const fc_wording *words, size_t first, size_t end) {
    for (size_t i = 0; i < FC_COUNT_OF(implied_rates); i++) {
        if (fc_wording_find(words, first, end, implied_rates[i].phrases) < end) {
            return implied_rates[i].gbps;
        }
    }
    return 0;
}

static double rate_in(const fc_wording *words, size_t first, size_t end) {
    const double stated = stated_rate(words, first, end);
    return stated > 0 ? stated : implied_rate(words, first, end);
}

/* The first "64 x 800G" of the most bandwidth, also as "64 x OSFP 800G" or "2 x NDR". */
static void take_ports_at_rate(const fc_wording *words, fc_line_facts *facts) {
    for (size_t at = 0; at + 2 < words->count; at++) {
        const double ports = fc_wording_number(words, at);
        if (ports < 1 || ports > MOST_PORTS || !fc_wording_is_at(words, at + 1, "x")) {
            continue;
        }
        const size_t next = at + 2 + fc_wording_is_at(words, at + 2, cages);
        const double gbps =
            rate_at(words, next) > 0 ? rate_at(words, next) : implied_rate(words, next, next + 1);
        if (ports * gbps > facts->ports * facts->gbps) {
            facts->ports = floor(ports);
            facts->gbps = gbps;
        }
    }
}

/* InfiniBand switches from NDR on have two ports in each cage, and lists count either. */
static void read_switch(const fc_wording *words, fc_line_facts *facts) {
    take_ports_at_rate(words, facts);
    if (facts->ports > 0) {
        return;
    }
    facts->gbps = rate_in(words, 0, words->count);
    facts->ports = fc_wording_number_before(words, "port,ports,p,ndr port*,xdr port*,hdr port*");
    const double cage_count = fc_wording_number_before(words, "osfp*,qsfp*,x osfp*,x qsfp*");
    const bool is_twin =
        fc_wording_has(words, "ndr,xdr") && facts->gbps == implied_rate(words, 0, words->count);
    if (facts->ports == 0 || facts->ports == cage_count || (is_twin && facts->ports == 32)) {
        facts->ports = fc_max(cage_count, facts->ports) * (is_twin ? 2 : 1);
    }
    for (size_t i = 0; i < FC_COUNT_OF(switch_models); i++) {
        if (fc_wording_has(words, switch_models[i].phrases)) {
            if (facts->gbps == 0 || facts->ports == 0 ||
                fc_wording_has(words, "quantum*,qm*,mqm*")) {
                facts->ports = facts->gbps == 0 && facts->ports > 0 && facts->family == 0
                                   ? facts->ports
                                   : switch_models[i].ports;
                facts->gbps = switch_models[i].gbps;
            }
            break;
        }
    }
    if (facts->ports == 0 && facts->gbps > 0) {
        facts->ports = round(1000 * fc_wording_number_before(words, terabits) / facts->gbps);
    }
    facts->ports = facts->ports <= MOST_PORTS ? floor(facts->ports) : 0;
}

/* NVIDIA's part numbers, as recalled from its catalogue, for a line that has nothing else. */
static void read_plug_number(const fc_wording *words, fc_line_facts *facts) {
    if (fc_wording_has(words, "mms4a00*")) {
        facts->gbps = 1600;
    } else if (fc_wording_has(words, "mma4z00,mms4x00,mcp4y*,mcp7y*,mca4j*,mca7j*")) {
        facts->gbps = fc_wording_has(words, "ns400,ns 400") ? 400 : 800;
    }
}

/* A module or a cable, by the whole rate of its widest end. A twin-port one that names only a
 * generation or 400G has that rate twice. */
static void read_plug(const fc_wording *words, fc_line_facts *facts) {
    take_ports_at_rate(words, facts);
    const double split_gbps = facts->ports * facts->gbps;
    const bool is_twin = fc_wording_has(words, "twin port*,twinport,twin,dual port,2 port*,2 x sr4,"
                                               "2 x dr4,2 x vr4,2 x fr4,2 sr4,2 dr4,2 fr4");
    const double stated = stated_rate(words, 0, words->count);
    const double implied = implied_rate(words, 0, words->count);
    const double one_port =
        stated == 0 || stated == implied || stated == 400 ? fc_max(stated, implied) : 0;
    facts->gbps =
        split_gbps > 0 ? fc_max(split_gbps, stated) : fc_max(stated, one_port * (is_twin ? 2 : 1));
    facts->ports = fc_max(facts->ports, is_twin ? 2 : 0);
    if (facts->gbps == 0) {
        read_plug_number(words, facts);
    }
    facts->fits_host = fc_wording_has(words, "flat top,flattop,flt,rhs");
}

static double branches_of(const fc_wording *words) {
    if (!fc_wording_has(words, "splitter*,mfp7e20,mfp7e40,mcp7y*,mca7j*,breakout,break "
                               "out,fanout,fan out,y cable,harness,to 2 x,"
                               "to 4 x,to 8 x,trunk")) {
        return 0;
    }
    const double counted = fc_wording_number_before(words, "x mpo*,x mtp*,x osfp*,x qsfp*");
    const double named = fc_wording_has(words, "1 : 4,1 to 4,1 x 4,to 4 x") ? 4
                         : fc_wording_has(words, "trunk")                   ? 0
                                                                            : 2;
    return counted > 1 && counted <= MOST_NICS ? floor(counted) : named;
}

static void read_nic(const fc_wording *words, fc_line_facts *facts) {
    take_ports_at_rate(words, facts);
    if (facts->ports == 0) {
        facts->gbps = rate_in(words, 0, words->count);
        facts->ports = fc_wording_has(words, "dual port,2 port*,2 p,dp") ? 2 : 1;
    }
}

/* The clause that counts the most bandwidth in NICs describes those of the compute network. */
static void read_server_nics(const fc_wording *words, fc_line_facts *facts) {
    facts->lacks_nics = fc_wording_has(words, "without nic*,no nic*,w o nic*,excl* nic*,nic* not,"
                                              "nic* excluded,nic* sold,nic* listed,nic* quoted");
    for (size_t at = 1; at + 1 < words->count; at++) {
        const double count = fc_wording_number(words, at - 1);
        if (!fc_wording_is_at(words, at, "x") || count < 1 || count > MOST_NICS) {
            continue;
        }
        const size_t end = fc_wording_find(words, at + 1, fc_wording_clause_end(words, at), "x");
        const double gbps = rate_in(words, at, end);
        const bool is_nic =
            fc_wording_find(words, at, end, nic_names) < end ||
            (gbps >= 200 && fc_wording_find(words, at, end, "gbe,osfp*,qsfp*") < end);
        const bool is_dpu = fc_wording_find(words, at, end, "dpu*,bluefield*,bf3") < end &&
                            fc_wording_find(words, at, end, "supernic*") == end && count < 4;
        if (is_nic && !is_dpu && (gbps == 0 || gbps >= 200) &&
            count * fc_max(gbps, 1) > facts->nics * fc_max(facts->nic_gbps, 1)) {
            facts->nics = floor(count);
            facts->nic_gbps = gbps;
        }
    }
}

static double years_in(const fc_wording *words) {
    const double months = fc_wording_number_before(words, "month*,mo,mos,mth*,monat*,mois");
    const double years = fc_wording_number_before(words, "year*,yr*,y,jahr*,ans");
    const double found = years > 0                                           ? years
                         : months > 0                                        ? months / 12
                         : fc_wording_has(words, "three year*")              ? 3
                         : fc_wording_has(words, "five year*")               ? 5
                         : fc_wording_has(words, "annual,one year,per year") ? 1
                                                                             : 0;
    return found <= MOST_YEARS ? found : 0;
}

/* A size that is not called usable and is under the limit is that of a drive. */
static double terabytes_in(const fc_wording *words) {
    const double usable = fc_max(1000 * fc_wording_number_before(words, "pb usable,pib usable"),
                                 fc_wording_number_before(words, "tb usable,tib usable"));
    const double stated = fc_max(1000 * fc_wording_number_before(words, "pb,pib"),
                                 fc_wording_number_before(words, "tb,tib"));
    return usable > 0 ? usable : stated > MOST_DRIVE_TERABYTES ? stated : 0;
}

static fc_preset_id family_named(const fc_wording *words) {
    const bool is_infiniband =
        fc_wording_has(words, "infiniband,ib,ndr*,xdr*,hdr*,edr,quantum*,qm8*,qm9*,mqm*,q34*,q32*");
    const bool is_ethernet = fc_wording_has(
        words, "ethernet,eth,gbe,gbase*,roce*,uec,spectrum*,tomahawk*,arista,sonic,sn5*,sn4*,sn2*");
    return is_infiniband == is_ethernet
               ? 0
               : fc_preset_find(FC_PRESET_LINK, is_infiniband ? "infiniband" : "ethernet");
}

fc_line_facts fc_line_facts_of(const fc_wording *words, fc_line_kind kind) {
    fc_line_facts facts = {.family = fc_line_is_network(kind) ? family_named(words) : 0};
    size_t at = 0;
    if (kind == FC_LINE_SERVER || kind == FC_LINE_GPU) {
        facts.gpu = fc_gpu_named(words, &at);
        facts.gpus = fc_gpus_counted(words);
        facts.fits_host = fc_wording_has(words, "dgx");
        facts.years = fc_wording_has(words, "support,prosupport,warranty") ? years_in(words) : 0;
        read_server_nics(words, &facts);
        if (facts.gpus == RACK_GPUS && facts.nics <= TRAY_GPUS) {
            facts.nics *= (double)RACK_GPUS / TRAY_GPUS; /* they are those of one tray */
        }
    } else if (kind == FC_LINE_SWITCH) {
        read_switch(words, &facts);
    } else if (kind == FC_LINE_NIC) {
        read_nic(words, &facts);
    } else if (kind == FC_LINE_TRANSCEIVER) {
        read_plug(words, &facts);
    } else if (kind == FC_LINE_FIBRE) {
        facts.ports = branches_of(words);
        facts.is_wide_fibre = fc_wording_has(words, "mpo 16,mpo16,mtp 16,mtp16,16 fib*");
        facts.gbps = fc_wording_has(words, "lc") ? stated_rate(words, 0, words->count) : 0;
    } else if (fc_line_is_network(kind)) {
        read_plug(words, &facts);
        facts.ports = branches_of(words);
    } else if (kind == FC_LINE_STORAGE) {
        facts.terabytes = terabytes_in(words);
    } else if (kind == FC_LINE_SUPPORT || kind == FC_LINE_LICENCE) {
        facts.years = years_in(words);
        facts.covers_network =
            (fc_wording_has(words, "switch*,a care,smartnet,arista,fabric,network*") ||
             fc_find_switch_model(words, 0, words->count) < words->count) &&
            !fc_wording_has(words, "server*,node*,all,cluster");
    }
    return facts;
}
