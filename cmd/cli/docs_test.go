package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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
		pages[filepath.ToSlash(path)] = string(content)
	}
	return pages
}

// The nashlab commands in a page's sh blocks run in order, in a folder that holds the examples.
// An output block quotes lines that the block of commands before it prints.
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
			printed := ""
			for _, block := range regexp.MustCompile("(?s)```(sh|output)\n(.*?)```").FindAllStringSubmatch(page, -1) {
				if block[1] == "output" {
					checkQuoted(t, block[2], printed)
					continue
				}
				printed = ""
				for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", " ")) {
					if !strings.HasPrefix(line, "nashlab ") {
						continue
					}
					command := exec.CommandContext(t.Context(), "sh", "-c", line)
					command.Dir = dir
					out, err := command.CombinedOutput()
					if err != nil {
						t.Fatalf("%s%v\n%s", line, err, out)
					}
					printed += string(out)
				}
			}
		})
	}
}

func checkQuoted(t *testing.T, quoted, printed string) {
	t.Helper()
	for line := range strings.Lines(quoted) {
		if strings.TrimSpace(line) != "…" && !strings.Contains(printed, line) {
			t.Errorf("the page quotes %q, but the output is\n%s", line, printed)
		}
	}
}

// headings returns the anchors of a page, as GitHub makes them.
func headings(page string) (anchors []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if link[2] != "" && !slices.Contains(headings(pages[filepath.ToSlash(target)]), link[2]) {
				t.Errorf("%s: %s has no heading %s", path, target, link[2])
			}
		}
		name := filepath.Base(path)
		if name != "README.md" && !strings.Contains(pages["../../README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
}
