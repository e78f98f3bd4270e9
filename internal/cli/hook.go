package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
)

// isHookCall reports whether a host is running the hook. That call skips cobra,
// which would cost it time and answer a usage error with exit 2, a deny.
func isHookCall(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// hookCommand serves help and completion; see isHookCall.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook EVENT --host HOST",
		Short: "Answer one call of a host (what hosts run)",
		Long: "Reads a host's payload on stdin and answers in that host's form. EVENT is pre-tool, post-tool,\n" +
			"permission or session-start. `steer install` registers it; to try a command, use `steer check`.",
		Example:   "  steer hook pre-tool --host claude\n  steer hook --event PreToolUse --agent claude",
		ValidArgs: []string{"pre-tool", "post-tool", "permission", "session-start"},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("hook must be the first argument: steer hook EVENT --host HOST")
		},
	}
	cmd.Flags().String("host", "", "the host that runs the hook; see steer hosts")
	cmd.Flags().Bool("fail-closed", false, "deny a call that can't be judged or logged")
	cmd.Flags().String("event", "", "another way to give EVENT; the host then defaults to claude")
	cmd.Flags().String("agent", "", "another name for --host")
	return cmd
}
