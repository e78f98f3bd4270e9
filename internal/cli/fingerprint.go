package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/steer/internal/fingerprint"
	"example.com/steer/internal/guard"
	"example.com/steer/internal/policy"
	"example.com/steer/internal/text"
)

func fingerprintCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "fingerprint",
		Short: "Notice changes to credentials, settings and other places that a diff never shows",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(&cobra.Command{
		Use:   "save FILE",
		Short: "Write salted hashes of the sensitive places to FILE",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return saveFingerprint(cmd, args[0], asJSON) },
	}, &cobra.Command{
		Use:   "diff FILE",
		Short: "List what was added, changed or removed since FILE was saved; exit 1 if anything was",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return diffFingerprint(cmd, args[0], asJSON) },
	})
	return cmd
}

type fingerprintReport struct {
	Entries    int                  `json:"entries"`
	Changes    []fingerprint.Change `json:"changes"`
	Unreadable []string             `json:"unreadable"`
}

func saveFingerprint(cmd *cobra.Command, file string, asJSON bool) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	taken, err := fingerprint.Take(cmd.Context(), guard.Open(policy.Sources{Start: dir}).Workspace, false)
	if err == nil {
		err = taken.Save(file)
	}
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), fingerprintReport{len(taken.Entries), []fingerprint.Change{}, taken.Unreadable()})
	}
	printUnreadable(cmd.ErrOrStderr(), taken)
	fmt.Fprintf(cmd.OutOrStdout(), "saved the fingerprint of %s to %s\n", text.Count(len(taken.Entries), "place"), text.Printable(file))
	return nil
}

func diffFingerprint(cmd *cobra.Command, file string, asJSON bool) error {
	saved, err := fingerprint.Load(file)
	if err != nil {
		return err
	}
	now, err := saved.Again(cmd.Context(), guard.Open(policy.Sources{Start: saved.Workspace}).Workspace)
	if err != nil {
		return err
	}
	out, changes := cmd.OutOrStdout(), saved.Diff(now)
	if asJSON {
		err = printJSON(out, fingerprintReport{len(now.Entries), changes, now.Unreadable()})
	} else {
		printUnreadable(cmd.ErrOrStderr(), now)
		printFingerprintChanges(out, changes)
	}
	if err == nil && len(changes) > 0 {
		return exitCode(1)
	}
	return err
}

func printFingerprintChanges(out io.Writer, changes []fingerprint.Change) {
	if len(changes) == 0 {
		fmt.Fprintln(out, "no differences")
	}
	for _, change := range changes {
		line := fmt.Sprintf("%-7s %s", change.Kind, change.Path)
		if change.What != "" {
			line += " (" + change.What + ")"
		}
		fmt.Fprintln(out, text.Printable(line))
	}
}

func printUnreadable(out io.Writer, p *fingerprint.Print) {
	for _, problem := range p.Unreadable() {
		fmt.Fprintln(out, "steer: cannot read", problem)
	}
}
