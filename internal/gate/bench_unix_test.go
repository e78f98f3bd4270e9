//go:build unix

package gate

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.com/steer/internal/testenv"
)

// BenchmarkRange gates 1,000 commits that add 10,000 files, a fifth of them tests,
// and edit 2,000 again. The targets: 3 times `git log -p`, and 200 MB.
// Tiny files are the hard case: git has nothing to print, yet each is judged.
func BenchmarkRange(b *testing.B) {
	b.Run("source", func(b *testing.B) { benchmarkRange(b, 8) })
	b.Run("tiny", func(b *testing.B) { benchmarkRange(b, 0) })
}

func benchmarkRange(b *testing.B, functions int) {
	dir := testenv.Repo(b, filepath.Join(testenv.Home(b), "repo"), files{"README.md": "x\n"})
	git := func(input io.Reader, args ...string) {
		cmd := exec.CommandContext(b.Context(), "git", args...)
		cmd.Dir, cmd.Stdin, cmd.Stdout = dir, input, io.Discard
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
	}
	history, stream := io.Pipe()
	go func() { stream.CloseWithError(writeHistory(stream, functions)) }()
	git(history, "fast-import", "--quiet")
	git(nil, "switch", "--quiet", "work")
	time.Sleep(time.Second) // git reads again each file that is as new as the index
	git(nil, "update-index", "--really-refresh", "--force-write-index")

	var gate, log time.Duration
	for b.Loop() {
		start := time.Now()
		report, err := Run(b.Context(), dir, "", Everything, Options{})
		if err != nil || report.Result != Passed || report.Commits != 1000 || report.Files != 10000 {
			b.Fatalf("got %+v, %v", report, err)
		}
		gate += time.Since(start)

		b.StopTimer()
		start = time.Now()
		git(nil, "log", "-p", "main..work")
		log += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(gate)/float64(log), "x-git-log")
	b.ReportMetric(peakMB(syscall.RUSAGE_SELF), "peak-MB")
	b.ReportMetric(peakMB(syscall.RUSAGE_CHILDREN), "largest-git-MB")
}

func peakMB(who int) float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) / 1e3
}

func writeHistory(out io.Writer, functions int) error {
	for commit := range 1000 {
		var record bytes.Buffer
		fmt.Fprintf(&record, "commit refs/heads/work\ncommitter Test <test@example.com> %d +0000\ndata 4\nwork\n", 1700000000+commit)
		if commit == 0 {
			record.WriteString("from refs/heads/main\n")
		}
		for n := commit * 10; n < commit*10+10; n++ {
			writeSource(&record, n, functions)
		}
		writeSource(&record, commit*5, functions+1)
		writeSource(&record, commit*5+1, functions+1)
		if _, err := record.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

func writeSource(record *bytes.Buffer, n, functions int) {
	name, function := "file%d.go", "func total%d(items []int) (sum int) {\n\tfor _, item := range items {\n\t\tsum += item * %d\n\t}\n\treturn sum\n}\n\n"
	if n%5 == 0 {
		name, function = "file%d_test.go", "func TestTotal%d(t *testing.T) {\n\tif got := total(nil); got != %d {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n}\n\n"
	}
	source := fmt.Sprintf("package p%d\n\n", n)
	for i := range functions {
		source += fmt.Sprintf(function, i, n)
	}
	fmt.Fprintf(record, "M 100644 inline pkg/p%d/"+name+"\ndata %d\n%s\n", n/50, n, len(source), source)
}
