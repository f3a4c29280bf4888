# shellcheck shell=bash
# Source packages.sh first, and call this from the checkout's root.

# Puts `dotnet` on the path. Without one, it gets the SDK from conda-forge.
ensure_dotnet() {
  if ! command -v dotnet >/dev/null; then
    ensure_conda_packages build/dotnet-sdk dotnet-sdk=10
    export DOTNET_ROOT=$PWD/build/dotnet-sdk/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
  fi
  export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
}
