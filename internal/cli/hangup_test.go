//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"crfx/internal/corpora"
)

// longTraining returns a script that trains for that many passes, each with a line of progress, and the model's path.
// Its corpus contradicts itself, so the perceptron never converges.
func longTraining(t *testing.T, before, passes string) (*exec.Cmd, string) {
	t.Parallel()
	command := exec.Command("sh", "-c", before+"exec crfx train c.txt -o m.crfx --lang en --method perceptron --iterations "+passes)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "TERM=dumb")
	if err := os.WriteFile(filepath.Join(command.Dir, "c.txt"), []byte("a X\n\na Y\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return command, filepath.Join(command.Dir, "m.crfx")
}

func awaitThirdPass(t *testing.T, progress io.Reader) {
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "perceptron 3 ") {
			return
		}
	}
	t.Fatal("training did not start")
}

func TestTrainingSavesWhenItsTerminalCloses(t *testing.T) {
	command, model := longTraining(t, "", "1000000000")
	tty, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	awaitThirdPass(t, tty)
	tty.Close()
	ended := command.Wait()
	if _, err := corpora.LoadModel(model); err != nil {
		t.Errorf("%v, after %v", err, ended)
	}
}

func TestTrainingUnderNohupOutlivesAHangupAndItsPipe(t *testing.T) {
	command, model := longTraining(t, "trap '' HUP; ", "5000") // more lines than a pipe holds, so it cannot end before the signal
	var summary strings.Builder
	command.Stdout = &summary
	progress, err := command.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	awaitThirdPass(t, progress)
	_, _ = command.Process.Signal(syscall.SIGHUP), progress.Close()
	ended := command.Wait()
	if _, err := corpora.LoadModel(model); err != nil || ended != nil || !strings.Contains(summary.String(), "limit of 5,000 updates") {
		t.Errorf("%v, after %v: %s", err, ended, summary.String())
	}
}
