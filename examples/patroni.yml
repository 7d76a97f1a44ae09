# Postgres with automatic failover that loses no confirmed move. Run `patroni patroni.yml` on three machines, each with:
#
#   PATRONI_NAME, PATRONI_ETCD3_HOSTS
#   PATRONI_POSTGRESQL_{LISTEN,CONNECT_ADDRESS,DATA_DIR,BIN_DIR}
#   PATRONI_RESTAPI_{LISTEN,CONNECT_ADDRESS,USERNAME,PASSWORD}
#   PATRONI_{SUPERUSER,REPLICATION}_PASSWORD
scope: preference

bootstrap:
  dcs:
    # A commit waits for a standby, and only that standby may take over.
    synchronous_mode: true
    # With no standby, commits wait instead of going unreplicated. Three machines are needed so that one can fail.
    synchronous_mode_strict: true
    # A dead primary is replaced after about `ttl` seconds.
    ttl: 20
    loop_wait: 2
    retry_timeout: 5
    # A primary that crashed is replaced, and not restarted. After a restart it would show commits that no standby has.
    master_start_timeout: 0
    postgresql:
      use_pg_rewind: true
      parameters:
        max_connections: 200
  initdb:
    - encoding: UTF8
    - data-checksums

postgresql:
  authentication:
    superuser:
      username: postgres
    replication:
      username: replicator
  parameters:
    unix_socket_directories: ""
    # For the same reason, Postgres must not restart itself when one of its processes dies.
    restart_after_crash: "off"
  pg_hba:
    - host all all samenet scram-sha-256
    - host replication replicator samenet scram-sha-256

# On real machines, `mode: required` reboots a primary that has frozen, which breaks its connections. This was not tried.
watchdog:
  mode: "off"
