package cli

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.com/steer/internal/audit"
)

func auditCommands() []*cobra.Command {
	return []*cobra.Command{logCommand(), replayCommand(), suggestCommand()}
}

// printSafeJSON is printJSON for a report that quotes the log. JSON itself lets
// through some characters that a terminal acts on.
func printSafeJSON[T any](out io.Writer, value T) error {
	var document bytes.Buffer
	if err := printJSON(&document, value); err != nil {
		return err
	}
	_, err := out.Write(audit.PrintableJSON(document.Bytes()))
	return err
}

// logProgress shows on a terminal how far a long read has got. done erases it.
func logProgress(out io.Writer, doing string) (progress audit.Progress, done func()) {
	if !isTerminal(out) {
		return nil, func() {}
	}
	last, shown := time.Now(), false
	progress = func(read, total int64) {
		if time.Since(last) >= 100*time.Millisecond {
			last, shown = time.Now(), true
			fmt.Fprintf(out, "\r%s: %d%%", doing, 100*read/max(total, 1))
		}
	}
	return progress, func() {
		if shown {
			fmt.Fprintf(out, "\r%*s\r", len(doing)+len(": 100%"), "")
		}
	}
}
