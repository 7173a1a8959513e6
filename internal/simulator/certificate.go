package simulator

// ServerCertificatesPath is the trust store, whose members are at their aliases.
const ServerCertificatesPath = "/rest/certificates/servers"
