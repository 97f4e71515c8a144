package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"surtido/web"
)

// https is nil for plain HTTP, which is only for loopback or for a named proxy.
func (s *settings) https() (*tls.Config, error) {
	if (s.TLSCert == "") != (s.TLSKey == "") {
		return nil, errors.New("set both SURTIDO_TLS_CERT and SURTIDO_TLS_KEY, or neither")
	}
	if s.TLSCert != "" {
		config, err := web.TLSFromFiles(s.TLSCert, s.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("SURTIDO_TLS_CERT and SURTIDO_TLS_KEY: %w", err)
		}
		return config, nil
	}
	address, err := net.ResolveTCPAddr("tcp", s.addr())
	if err != nil {
		return nil, fmt.Errorf("SURTIDO_ADDR: %w", err)
	}
	if !address.IP.IsLoopback() && len(s.TrustedProxies) == 0 {
		return nil, fmt.Errorf("on %s, passwords would cross the network in the clear: set SURTIDO_TLS_CERT and SURTIDO_TLS_KEY, "+
			"or name the proxy that provides HTTPS in SURTIDO_TRUSTED_PROXIES", s.addr())
	}
	return nil, nil
}
