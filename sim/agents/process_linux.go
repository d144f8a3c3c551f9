package agents

import "syscall"

// ownGroup gives a program a process group of its own. The kernel kills the program if this process dies first.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
