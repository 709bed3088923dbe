packages: [lib/*, services/*]
