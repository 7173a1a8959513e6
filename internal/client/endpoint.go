package client

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	defaultPorts = map[string]uint64{"https": 443, "http": 80}
	hostName     = regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_-]+)*\.?$`)
	zoneName     = regexp.MustCompile(`^[\w.-]*$`)
)

// parseEndpoint reads an address as people type it or paste it from a browser.
func parseEndpoint(typed string) (*url.URL, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "":
		return nil, errors.New("ov_endpoint is not set: give the appliance's address, such as https://oneview.example.com")
	case strings.Contains(typed, "@"):
		// The text is not repeated, since it may hold a password.
		return nil, errors.New("ov_endpoint must not hold a user name or password: use ov_username and ov_password")
	}
	endpoint, err := splitEndpoint(typed)
	if err != nil {
		return nil, fmt.Errorf("ov_endpoint %q is not an address such as https://oneview.example.com: %w", typed, err)
	}
	if endpoint.Scheme == "http" && !isLoopback(endpoint.Hostname()) {
		return nil, fmt.Errorf("ov_endpoint %q would send the password unencrypted: use https", typed)
	}
	return endpoint, nil
}

func splitEndpoint(typed string) (*url.URL, error) {
	address, _, _ := strings.Cut(typed, "#")
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		scheme, rest = "https", address
	}
	scheme = strings.ToLower(scheme)
	if defaultPorts[scheme] == 0 {
		return nil, errors.New("its scheme is not https")
	}
	authority, path, _ := strings.Cut(rest, "/")
	if path = strings.Trim(path, "/"); path != "" && !strings.EqualFold(path, "rest") {
		return nil, errors.New("it has a path")
	}
	host, err := normalAuthority(authority, defaultPorts[scheme])
	return &url.URL{Scheme: scheme, Host: host}, err
}

func normalAuthority(authority string, defaultPort uint64) (string, error) {
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host, port = strings.TrimSuffix(strings.TrimPrefix(authority, "["), "]"), ""
	}
	if host, err = normalHost(host); err != nil || port == "" {
		return host, err
	}
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil || number == 0:
		return "", errors.New("its port is not a number from 1 to 65535")
	case number == defaultPort:
		return host, nil
	}
	return host + ":" + strconv.FormatUint(number, 10), nil
}

func normalHost(host string) (string, error) {
	// In a URL, the % before an IPv6 zone is itself escaped.
	ip, err := netip.ParseAddr(strings.Replace(host, "%25", "%", 1))
	if err == nil && ip.Is6() && zoneName.MatchString(ip.Zone()) {
		return "[" + ip.String() + "]", nil
	}
	if host = strings.ToLower(host); !hostName.MatchString(host) {
		return "", errors.New("its host is not a name or an IP address")
	}
	return strings.TrimSuffix(host, "."), nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
