#include "workloads/site_costs.h"

static const double terabytes_per_byte = 1e-12;
static const double gigabytes_per_byte = 1e-9;

const char *const fc_site_item_labels[FC_SITE_ITEMS] = {
    [FC_SITE_STORAGE] = "Storage",           [FC_SITE_FRONT_END] = "Front-end network",
    [FC_SITE_MANAGEMENT] = "Management",     [FC_SITE_RACKS] = "Racks",
    [FC_SITE_INSTALLATION] = "Installation", [FC_SITE_LICENCES] = "Licences"};

/* Storage holds the checkpoints that are kept and each GPU's data. Its drives go by capacity, and
 * its servers by the rate at which the failure model writes a checkpoint. */
fc_site_costs fc_site_costs_of(const fc_site_cost_spec *spec, const fc_site_needs *needs) {
    fc_site_costs site = {.racks = needs->racks};
    double *usd = site.item_usd;
    site.storage_bytes =
        spec->kept_checkpoints * needs->checkpoint_bytes + spec->data_bytes_per_gpu * needs->gpus;
    const double terabytes = site.storage_bytes * terabytes_per_byte;
    usd[FC_SITE_STORAGE] = terabytes * spec->usd_per_terabyte +
                           needs->write_bytes_per_s * gigabytes_per_byte * spec->usd_per_gigabyte_s;
    usd[FC_SITE_FRONT_END] = needs->gpus * spec->front_end_usd;
    usd[FC_SITE_MANAGEMENT] = needs->gpus * spec->management_usd;
    usd[FC_SITE_RACKS] = (double)needs->racks * spec->rack_usd;
    site.hardware_usd = usd[FC_SITE_STORAGE] + usd[FC_SITE_FRONT_END] + usd[FC_SITE_MANAGEMENT] +
                        usd[FC_SITE_RACKS];
    usd[FC_SITE_INSTALLATION] = spec->installation * (needs->hardware_usd + site.hardware_usd);
    usd[FC_SITE_LICENCES] = needs->gpus * needs->years * spec->licence_usd_per_gpu_year;
    site.usd = site.hardware_usd + usd[FC_SITE_INSTALLATION] + usd[FC_SITE_LICENCES];
    site.watts = terabytes * spec->watts_per_terabyte +
                 needs->gpus * (spec->front_end_watts + spec->management_watts);
    return site;
}
