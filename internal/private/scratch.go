package private

import "os"

// ScratchFolder makes a data folder for servers that are to be measured and thrown away.
// Unless TMPDIR says where, it avoids /tmp, which may be in memory, where a flush costs nothing.
func ScratchFolder() (string, error) {
	if os.Getenv("TMPDIR") == "" {
		if folder, err := os.MkdirTemp("/var/tmp", "surtido-"); err == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("", "surtido-")
}
