package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(content)
	}
	return pages
}

// The nashlab commands in a page's sh blocks run in order, in a folder that holds the examples.
func TestTheManualsCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || raceDetector {
		t.Skip("needs a shell, and takes minutes under the race detector")
	}
	for path, page := range manual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
				for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", " ")) {
					if !strings.HasPrefix(line, "nashlab ") {
						continue
					}
					command := exec.CommandContext(t.Context(), "sh", "-c", line)
					command.Dir = dir
					if out, err := command.CombinedOutput(); err != nil {
						t.Fatalf("%s%v\n%s", line, err, out)
					}
				}
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages["../../README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
}
