package private

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// makeFolder makes a server's own folder. Its mode is what keeps other users from the
// socket, whatever the modes of the folders above it.
func makeFolder(dataFolder, name string) (string, error) {
	if dataFolder == "" {
		return "", errors.New("no data folder was given")
	}
	folder, err := filepath.Abs(filepath.Join(dataFolder, name))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	info, err := os.Stat(folder)
	if err != nil {
		return "", err
	}
	if owner := ownerOf(info).Uid; int(owner) != os.Geteuid() {
		return "", fmt.Errorf("%s belongs to user %d: run the command as that user", folder, owner)
	}
	return folder, os.Chmod(folder, 0o700)
}

func ownerOf(info os.FileInfo) *syscall.Credential {
	stat := info.Sys().(*syscall.Stat_t)
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}

// longestFolder leaves room for a socket's name in the 104 bytes that macOS allows its path.
const longestFolder = 80

// shortcut is a path by which clients can reach the sockets in a folder: the folder
// itself, or a link to it where its own path won't do.
type shortcut struct{ path, target string }

func newShortcut(folder string) (shortcut, error) {
	// In a PostgreSQL URL a comma separates hosts, and clients differ on other punctuation.
	if len(folder) <= longestFolder && !strings.ContainsAny(folder, ", +") {
		return shortcut{path: folder, target: folder}, nil
	}
	// Not TMPDIR, which may be long itself.
	parent, err := os.MkdirTemp("/tmp", "surtido-")
	if err != nil {
		return shortcut{}, err
	}
	link := shortcut{path: filepath.Join(parent, "link"), target: folder}
	return link, os.Symlink(folder, link.path)
}

// restore puts back a link that a cleaner of old temporary files has removed.
func (s shortcut) restore() error {
	if _, err := os.Lstat(s.path); s.path == s.target || err == nil {
		return nil
	}
	if _, err := makeFolder(filepath.Dir(s.path), ""); err != nil {
		return err
	}
	return os.Symlink(s.target, s.path)
}

func (s shortcut) remove() error {
	if s.path == s.target {
		return nil
	}
	return os.RemoveAll(filepath.Dir(s.path))
}
