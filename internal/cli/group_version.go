package cli

import "github.com/spf13/cobra"

func versionCommands() []*cobra.Command { return []*cobra.Command{versionCommand()} }
