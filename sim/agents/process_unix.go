//go:build unix

package agents

import (
	"os"
	"syscall"
)

// killGroup kills a program that was started with ownGroup, and its children.
func killGroup(program *os.Process) error { return syscall.Kill(-program.Pid, syscall.SIGKILL) }
