#include "scenario/gpu_name.h"

#include "core/text.h"
#include "scenario/catalog.h"

static fc_gpu_words words_for(const fc_gpu_spec *gpu, const char *stock, const char *before,
                              const char *after) {
    fc_gpu_words words = {""};
    if (gpu->label == NULL && gpu->is_custom) {
        fc_text_append(words.text, sizeof words.text, "%s%s%s", before,
                       fc_preset_of(gpu->preset)->name, after);
    } else {
        fc_text_append(words.text, sizeof words.text, "%s",
                       gpu->label != NULL ? gpu->label : stock);
        fc_text_keep_valid_utf8(words.text);
    }
    return words;
}

fc_gpu_words fc_gpu_title(const fc_gpu_spec *gpu) {
    return words_for(gpu, fc_preset_of(gpu->preset)->title, "custom GPU (from ", ")");
}

fc_gpu_words fc_gpu_name(const fc_gpu_spec *gpu) {
    return words_for(gpu, fc_preset_of(gpu->preset)->name, "custom-", "");
}
