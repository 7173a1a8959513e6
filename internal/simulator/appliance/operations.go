package appliance

import (
	"net/http"
	"net/mail"
	"net/netip"
	"strconv"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	emailShape = core.Record(core.StampFields, core.Texts("senderEmailAddress password smtpServer"),
		core.Integers("smtpPort"),
		core.Enum("smtpProtocol", "PLAINTEXT TLS STARTTLS"), core.Flags("alertEmailDisabled"),
		core.Sections("alertEmailFilters", core.Texts("filterName filter displayFilter userQueryFilter scopeQuery"),
			core.Flags("disabled"), core.TextLists("emails")))
	factoryEmail = core.Object{
		"type": "EmailNotificationV4", "senderEmailAddress": nil, "password": nil, "smtpServer": nil, "smtpPort": 25,
		"smtpProtocol": "TLS", "alertEmailDisabled": true, "alertEmailFilters": []core.Object{},
	}

	proxyShape = core.Record(core.StampFields, core.Texts("server username password credUri"), core.Integers("port"),
		core.Enum("communicationProtocol", "HTTP HTTPS"))
	factoryProxy = core.Object{
		"type": "ProxyServerV2", "server": nil, "port": nil, "username": nil, "password": nil, "credUri": nil,
		"communicationProtocol": nil,
	}

	syslogShape = core.Record(core.StampFields, core.Texts("remoteSyslogDestination remoteSyslogPort"),
		core.Flags("enabled sendTestLog"))
	factorySyslog = core.Object{
		"type": "RemoteSyslog", "enabled": false, "sendTestLog": false, "remoteSyslogDestination": nil,
		"remoteSyslogPort": "514",
	}

	auditForwardingShape = core.Record(core.StampFields, core.Flags("forwardingEnabled"),
		core.Sections("remoteDestinations", core.Texts("destination"), core.Integers("port"),
			core.Enum("protocol", "UDP TLS")))
	factoryAuditForwarding = core.Object{
		"type": "AuditLogSettings", "forwardingEnabled": false, "remoteDestinations": []core.Object{},
	}

	networkShape = core.Record(core.StampFields, core.Sections("applianceNetworks",
		core.Texts(`interfaceName device macAddress hostname domainName ipv4Type app1Ipv4Addr app2Ipv4Addr virtIpv4Addr
			ipv4Subnet ipv4Gateway ipv6Type`), core.TextLists("ipv4NameServers ipv6NameServers searchDomains")))
	factoryNetwork = core.Object{"type": "ApplianceServerConfiguration", "applianceNetworks": []core.Object{{
		"interfaceName": "Appliance", "device": "eth0", "macAddress": "02:00:00:00:00:01", "hostname": "oneview.example.com",
		"domainName": "example.com", "ipv4Type": "STATIC", "virtIpv4Addr": "198.18.0.10", "app1Ipv4Addr": "198.18.0.11",
		"app2Ipv4Addr": "198.18.0.12", "ipv4Subnet": "255.254.0.0", "ipv4Gateway": "198.18.0.1", "ipv6Type": "UNCONFIGURE",
		"ipv4NameServers": []string{}, "ipv6NameServers": []string{}, "searchDomains": []string{},
	}}}
)

// serveOperations serves the settings that name other hosts. None of those is ever contacted.
func (s *Family) serveOperations() {
	for _, served := range []setting{
		{method: http.MethodPost, uri: rest.EmailPath, shape: emailShape, prepare: prepareEmail},
		{method: http.MethodPost, uri: rest.ProxyPath, shape: proxyShape, prepare: prepareProxy},
		{method: http.MethodPut, uri: rest.RemoteSyslogPath, shape: syslogShape, prepare: prepareSyslog},
		{
			method: http.MethodPut, uri: rest.AuditForwardingPath, shape: auditForwardingShape, prepare: prepareAuditForwarding,
			atOnce: true,
		},
		{method: http.MethodPost, uri: rest.ApplianceNetworkPath, shape: networkShape, prepare: prepareNetwork},
	} {
		s.serveSettings(served)
	}
	s.Handle(http.MethodDelete, rest.ProxyPath, func(c *core.Call) (core.Reply, error) {
		return s.Start(c, core.Job{Name: core.TaskDelete, Resource: s.settingsAt(rest.ProxyPath), Apply: func() error {
			delete(s.secrets, rest.ProxyPath)
			s.putSettings(rest.ProxyPath, factoryProxy)
			return nil
		}})
	})
}

func checkHostAndPort(doc core.Object, hostKey, portKey string) error {
	if err := core.RequireFields(doc, hostKey, portKey); err != nil {
		return err
	}
	if port, err := strconv.ParseUint(core.Scalar(doc[portKey]), 10, 16); err != nil || port == 0 {
		return core.Invalid("INVALID_PARAMETER", "The %s must be from 1 to 65535.", portKey)
	}
	return devices.CheckHostSyntax(doc.Text(hostKey))
}

func prepareEmail(_, doc core.Object) error {
	addresses := []string{doc.Text("senderEmailAddress")}
	for _, filter := range doc.Objects("alertEmailFilters") {
		if !filter.Has("filterName") || filter["scopeQuery"] == nil || len(filter.Texts("emails")) == 0 {
			return core.Invalid("MISSING_PARAMETER", "Each filter needs a filterName, emails, and a scopeQuery that is not null.")
		}
		addresses = append(addresses, filter.Texts("emails")...)
	}
	for _, address := range addresses {
		if _, err := mail.ParseAddress(address); err != nil {
			return core.Invalid("INVALID_EMAIL_ADDRESS", "%q is not an email address.", address)
		}
	}
	doc.Set(core.Object{"alertEmailFilters": doc.Objects("alertEmailFilters")})
	if !doc.Has("smtpServer") {
		return nil
	}
	return checkHostAndPort(doc, "smtpServer", "smtpPort")
}

func prepareProxy(_, doc core.Object) error {
	if doc.Has("username") != doc.Has("password") {
		return core.Invalid("MISSING_PARAMETER", "The username and the password are required together.")
	}
	if err := core.RequireFields(doc, "communicationProtocol"); err != nil {
		return err
	}
	return checkHostAndPort(doc, "server", "port")
}

func prepareSyslog(_, doc core.Object) error {
	if doc["sendTestLog"] = false; !doc.Flag("enabled") && !doc.Has("remoteSyslogDestination") {
		return nil
	}
	if _, err := netip.ParseAddr(doc.Text("remoteSyslogDestination")); err != nil {
		return core.Invalid("INVALID_ADDRESS", "The remoteSyslogDestination must be an IP address.")
	}
	return checkHostAndPort(doc, "remoteSyslogDestination", "remoteSyslogPort")
}

func prepareAuditForwarding(_, doc core.Object) error {
	destinations := doc.Objects("remoteDestinations")
	if doc.Flag("forwardingEnabled") && len(destinations) == 0 {
		return core.Invalid("MISSING_PARAMETER", "Forwarding needs at least one of remoteDestinations.")
	}
	for _, destination := range destinations {
		if err := checkHostAndPort(destination.Fill(core.Object{"protocol": "UDP"}), "destination", "port"); err != nil {
			return err
		}
	}
	doc.Set(core.Object{"remoteDestinations": destinations})
	return nil
}

// prepareNetwork takes any addresses, as an appliance would, although the simulator stays where it is.
func prepareNetwork(old, doc core.Object) error {
	for _, network := range doc.Objects("applianceNetworks") {
		if core.Find(old.Objects("applianceNetworks"), "macAddress", network["macAddress"]) == nil {
			return core.Invalid("INVALID_PARAMETER", "No interface has the macAddress %q.", network.Text("macAddress"))
		}
		for _, server := range append(network.Texts("ipv4NameServers"), network.Texts("ipv6NameServers")...) {
			if _, err := netip.ParseAddr(server); err != nil {
				return core.Invalid("INVALID_ADDRESS", "The name server %q is not an IP address.", server)
			}
		}
	}
	return core.RequireFields(doc, "applianceNetworks")
}
