// Prints the effects of talker.bn as `boonhw run` does, with a second model running beside it.
#include "talker_model.h"

#include <stdio.h>

int main(void)
{
    static const char *const kinds[] = {"info", "warn", "error", "failed", "finish"};
    TalkerModel *model = talker_model_create();
    TalkerModel *other = talker_model_create();
    TalkerInputs inputs = {0};
    TalkerOutputs outputs;
    while (talker_model_ticks(model) < 20) {
        talker_model_tick(model, &inputs, &outputs);
        talker_model_tick(other, &inputs, &outputs);
        talker_model_tick(other, &inputs, &outputs);
        size_t count = 0;
        const TalkerEffect *effects = talker_model_effects(model, &count);
        for (size_t i = 0; i < count; i++) {
            printf("%d %s: %s\n", (int)effects[i].tick, kinds[effects[i].kind], effects[i].text);
        }
    }
    talker_model_destroy(other);
    talker_model_destroy(model);
    return 0;
}
