package cli

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/steer/internal/audit"
	"example.com/steer/internal/policy"
	"example.com/steer/internal/undo"
)

func undoCommands() []*cobra.Command { return []*cobra.Command{trashCommand(), undoCommand()} }

func retention(p *policy.Policy) undo.Limits {
	return undo.Limits{MaxAge: p.Undo.MaxAge, MaxBytes: p.Undo.MaxBytes}
}

// logRecovery logs a trash or an undo. In a sandbox the log is read-only, which
// is no reason to fail work that is already done.
func logRecovery(p *policy.Policy, event, dir, workspace, detail string, succeeded bool) {
	entry := audit.Entry{Event: event, Cwd: dir, Workspace: workspace, Role: os.Getenv("STEER_ROLE"), Outcome: "allow", Detail: detail}
	if !succeeded {
		entry.Outcome = "error"
	}
	_ = audit.Append(entry, p.LogMaxBytes)
}
