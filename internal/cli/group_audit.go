package cli

import "github.com/spf13/cobra"

func auditCommands() []*cobra.Command { return nil }
