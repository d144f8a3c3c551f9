package agents

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

// The test binary is also the outside program, when its first argument is "bot".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "bot" {
		runBot(os.Args[2], os.Args[3:])
		return
	}
	os.Exit(m.Run())
}

func bot(words ...string) string {
	self, _ := os.Executable()
	return "exec:" + text.Shell(append([]string{self, "bot"}, words...)...)
}

func runBot(manner string, args []string) {
	switch manner {
	case "deaf":
		time.Sleep(time.Minute)
	case "parent": // it writes its own process ID and a child's to a file, and hangs
		child := exec.Command(os.Args[0], "bot", "deaf")
		_ = child.Start()
		_ = os.WriteFile(args[0], fmt.Appendln(nil, os.Getpid(), child.Process.Pid), 0o600)
		time.Sleep(time.Minute)
	}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		var message actMessage
		_ = json.Unmarshal(input.Bytes(), &message)
		switch {
		case manner == "chatty":
			fmt.Println("confess")
		case message.Type != "act":
		case manner == "copy" && len(message.History) > 0:
			fmt.Printf("%q\r\n", message.History[len(message.History)-1][1])
		case manner == "copy":
			fmt.Println("confess")
		case manner == "echo":
			fmt.Fprintln(os.Stderr, input.Text())
			os.Exit(3)
		case manner == "flood":
			fmt.Print(strings.Repeat("x", 2*maxLine))
		default:
			fmt.Println(manner)
		}
	}
}

func TestAProgramPlaysLikeTheStrategyThatItFollows(t *testing.T) {
	const game = "pd@repeated:rounds=5"
	want := play(t, game, 1, "tit-for-tat", "memory-one:first=0,cc=1,cd=0,dc=1,dd=0").Mean
	if got := play(t, game, 20, "tit-for-tat", bot("copy")).Mean; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultyProgramsAreQuoted(t *testing.T) {
	game := openGame(t, "pd@repeated:rounds=2")
	for name, want := range map[string]string{
		bot("nonsense"): `bot nonsense answered "nonsense", but the actions are confess, deny`,
		bot("echo"):     `(exit status 3); its last line on standard error was: {"type":"act","player":1,"decision":"round 1","actions":["confess","deny"],"history":[]}`,
		bot("chatty"):   `more lines than it was asked for, such as "confess"`,
		bot("flood"):    "longer than the limit",
		bot("deaf"):     "no answer within",
		"exec:./absent": "./absent cannot be started",
	} {
		options := Options{AllowExec: true}
		if name == bot("deaf") {
			options.Timeout = 300 * time.Millisecond
		}
		if _, err := tryPlay(t, game, 3, options, "grim", name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestCancellingLeavesNoProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks for processes in /proc")
	}
	game := openGame(t, "rps")
	file := filepath.Join(t.TempDir(), "pids")
	seat, err := Open(t.Context(), game, bot("parent", file), Options{AllowExec: true})
	if err != nil {
		t.Fatal(err)
	}
	var pids []string
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for len(pids) < 2 && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
			data, _ := os.ReadFile(file)
			pids = strings.Fields(string(data))
		}
	}()
	seats := []sim.Contestant{seat, {Strategy: new(game.Uniform())}}
	if _, err := sim.Play(ctx, game, seats, sim.Options{Matches: 1}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for _, pid := range pids {
		for deadline := time.Now().Add(10 * time.Second); isRunning(pid); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("process %s of %v is still running", pid, pids)
			}
		}
	}
}

// isRunning goes by the command line, which is empty once a process has died.
func isRunning(pid string) bool {
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return len(line) > 0
}
