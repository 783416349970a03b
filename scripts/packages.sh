# shellcheck shell=bash
# What `scripts/test --all` installs when it is missing, one line each:
#
#   distribution PROGRAM PACKAGE...   from the system's packages, unless PROGRAM (a name or a path) exists
#   maven_archive NAME ARTIFACT       from Maven Central, unpacked into ~/.cache/lockweave/NAME
#   maven_jar ARTIFACT                from Maven Central, into ~/.cache/lockweave/jars
#   conda_forge NAME SPEC...          into ~/.cache/lockweave/NAME; tests call Tools.program(NAME, ...)
#   jdk VERSION                       an installed JDK, else conda-forge's; tests use Jdk
#   release VERSION COMMIT            that release's jar, built from this repository's history

distribution shellcheck shellcheck
jdk 8
jdk 25
release 0.1.0 1ef881fd32ab1e56f4c5f96de7e6b662aec1a6ae
conda_forge valkey valkey-server=9.1.0
conda_forge redis8 redis-server=8.8.0
conda_forge redis6 redis-server=6.2.6
conda_forge kvrocks kvrocks=2.14.0
maven_jar org.redisson:redisson:3.8.0
distribution /usr/sbin/nutcracker nutcracker

# Neither database may become a service: these packages have none, and PostgreSQL gets no cluster.
has mariadbd || distribution /usr/sbin/mariadbd mariadb-server-core
distribution my_print_defaults mariadb-client-core
if ! has initdb && ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  if has apt-get; then
    install_packages postgresql-common
    as_root pg_conftool /etc/postgresql-common/createcluster.conf set create_main_cluster false
  fi
  install_packages postgresql
fi
if ! has pgbouncer && ! has /usr/sbin/pgbouncer; then
  install_packages pgbouncer
  if [ -d /run/systemd/system ]; then as_root systemctl disable --now pgbouncer; fi
fi
maven_jar org.postgresql:postgresql:9.4.1212
maven_jar org.postgresql:postgresql:42.1.4
maven_jar mysql:mysql-connector-java:5.1.18
maven_jar mysql:mysql-connector-java:5.1.49
maven_jar mysql:mysql-connector-java:8.0.16
maven_jar org.mariadb.jdbc:mariadb-java-client:1.5.9
maven_jar org.mariadb.jdbc:mariadb-java-client:2.7.12
maven_archive wildfly org.wildfly:wildfly-dist:35.0.1.Final:zip
distribution chromium chromium
distribution chromedriver chromium-driver
distribution promtool prometheus
