// The ossa tool: picks a command and runs it.
#include "cli/command.h"
#include "cli/output.h"

#include <string.h>

extern const cli_command cli_bake_command;
extern const cli_command cli_bind_command;
extern const cli_command cli_check_command;
extern const cli_command cli_convert_command;
extern const cli_command cli_demo_command;
extern const cli_command cli_edit_command;
extern const cli_command cli_info_command;
extern const cli_command cli_manual_command;
extern const cli_command cli_play_command;
extern const cli_command cli_pose_command;
extern const cli_command cli_ragdoll_command;
extern const cli_command cli_retarget_command;
extern const cli_command cli_render_command;
extern const cli_command cli_rig_command;
extern const cli_command cli_view_command;

const cli_command *const cli_commands[] = {
    &cli_info_command,  //
    &cli_check_command, //
    &cli_pose_command,  //
#ifdef CLI_HAS_VIEWER
    &cli_view_command, //
#endif
#ifdef CLI_HAS_RENDER
    &cli_render_command, //
    &cli_demo_command,   //
#endif
    &cli_bake_command,     //
    &cli_convert_command,  //
    &cli_play_command,     //
    &cli_retarget_command, //
    &cli_edit_command,     //
#ifdef CLI_HAS_BIND
    &cli_rig_command,  //
    &cli_bind_command, //
#endif
#ifdef CLI_HAS_ODE
    &cli_ragdoll_command, //
#endif
    &cli_manual_command, //
    NULL,
};

static int dispatch(int count, char **words) {
    if (count < 2) {
        cli_print_overview(stderr);
        return CLI_WRONG_USAGE;
    }
    const char *name = words[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        cli_print_overview(stdout);
        return CLI_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("ossa %s\n", ossa_version());
        return CLI_DONE;
    }
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return cli_run(*command, count - 1, words + 1);
        }
    }
    cli_fail("there is no command \"%s\"; `ossa --help` lists them", name);
    return CLI_WRONG_USAGE;
}

int main(int count, char **words) {
    int status = dispatch(count, words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_DONE) {
        return cli_fail("could not write to standard output");
    }
    return status;
}
