package web

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"os"
	"sync"
)

// TLSFromFiles serves the certificate that is in the files at each handshake, so a renewal needs no restart.
func TLSFromFiles(certFile, keyFile string) (*tls.Config, error) {
	files := &certificateFiles{certFile: certFile, keyFile: keyFile}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: files.get}, files.load()
}

type certificateFiles struct {
	certFile, keyFile string

	mutex   sync.Mutex
	content string // of both files, when they were last tried
	current *tls.Certificate
}

// get keeps to the last good pair: a renewal writes one file before the other.
func (f *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := f.load(); err != nil {
		slog.Warn("the certificate files changed but can't be used; keeping the earlier certificate", "error", err)
	}
	return f.current, nil
}

// load compares contents, which costs little beside a handshake. Times and sizes can miss a change.
func (f *certificateFiles) load() error {
	chain, chainErr := os.ReadFile(f.certFile)
	key, keyErr := os.ReadFile(f.keyFile)
	content := string(chain) + string(key)
	if f.current != nil && content == f.content {
		return nil
	}
	f.content = content
	if err := errors.Join(chainErr, keyErr); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err == nil {
		f.current = &pair
	}
	return err
}
