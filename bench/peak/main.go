//go:build unix

// Command peak runs a program and prints its peak resident memory in bytes.
//
// The kernel counts a child's peak from before exec, when it still shares its
// parent's memory. So the benchmark, which is large, measures through this.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(peak)
}
