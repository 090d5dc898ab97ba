//go:build unix

package textfile

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if info, _ := os.Lstat(path); string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func wantEntries(t *testing.T, want ...string) {
	t.Helper()
	if got, _ := fs.Glob(os.DirFS("."), "*"); !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func TestModesAndLinksAreHonoured(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o077))
	must(t, os.WriteFile("shared", []byte("old"), 0), os.Chmod("shared", 0o664), os.Symlink("shared", "link"),
		os.Mkdir("sub", 0o700), os.Symlink("../target", "sub/dangling"))
	must(t, Write(Leave{Replace: true}, File{"link", []byte("a")}, File{"sub/dangling", []byte("b")}))
	wantFile(t, "shared", "a", 0o664)
	wantFile(t, "target", "b", 0o600)
	syscall.Umask(0o002)
	must(t, Write(Leave{}, File{"new", []byte("c")}))
	wantFile(t, "new", "c", 0o664)
	wantEntries(t, "link", "new", "shared", "sub", "target")
}

func TestNothingIsReplacedWithoutLeave(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("mine.txt", []byte("mine"), 0o600), os.WriteFile("locked", []byte("locked"), 0o400))
	if err := Write(Leave{}, File{"first", nil}, File{"mine.txt", []byte("other")}); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	if err := Write(Leave{Replace: true}, File{"locked", nil}); !errors.Is(err, fs.ErrPermission) {
		t.Error(err)
	}
	must(t, Write(Leave{}, File{"mine.txt", []byte("mine")}))
	// A file that turns up while a long command runs costs neither itself nor the result.
	path, err := Output{Path: "mine.txt", IsEarlier: func(string) bool { return false }}.Write([]byte("result"))
	must(t, err)
	wantFile(t, "mine.txt", "mine", 0o600)
	wantEntries(t, "locked", path, "mine.txt")
}

func TestAFullDiskLeavesEverythingAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("old"), 0o600))
	const room = 1 << 20
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
	err := Write(Leave{Replace: true, MakeFolders: true}, File{"old", []byte("new")}, File{"a/b/small", nil}, File{"a/large", make([]byte, 2*room)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if failed, ok := errors.AsType[*fs.PathError](err); !ok || failed.Path != "a/large" {
		t.Errorf("the error is %v", err)
	}
	wantFile(t, "old", "old", 0o600)
	wantEntries(t, "old")
}

func TestAPipeIsWrittenToAndNeverRead(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	output := Output{Path: "pipe", IsEarlier: func(string) bool { panic("it is read") }}
	received := make(chan []byte)
	go func() {
		content, _ := os.ReadFile("pipe")
		received <- content
	}()
	must(t, output.Check())
	_, err := output.Write([]byte("result"))
	must(t, err)
	if got := <-received; string(got) != "result" {
		t.Errorf("the pipe gave %q", got)
	}
}
