//go:build !unix

package agents

import (
	"os"
	"syscall"
)

// Without process groups, only the program itself is killed. Its children see their input end.

func ownGroup() *syscall.SysProcAttr { return nil }

func killGroup(program *os.Process) error { return program.Kill() }
