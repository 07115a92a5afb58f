contracts: [contracts/]
server: laptop
