"""A real SSH server on loopback, whose SFTP starts in a scratch home folder."""

import os

import asyncssh

from tests.relay import Background


class SshServer(Background):
    def __init__(self, home, client_key):
        self.home = home
        self.host_key = asyncssh.generate_private_key("ssh-ed25519")
        self.client_key = client_key
        self.before_open = lambda path: None
        self.open_files = self.most_open_files = 0

    async def listen(self):
        outer = self

        class Files(asyncssh.SFTPServer):
            def map_path(self, path):
                return os.path.join(bytes(outer.home), path)

            def open(self, path, flags, attributes):
                outer.before_open(os.fsdecode(path))
                file = super().open(path, flags, attributes)
                outer.open_files += 1
                outer.most_open_files = max(outer.most_open_files, outer.open_files)
                return file

            def close(self, file):
                outer.open_files -= 1
                super().close(file)

        class JumpHost(asyncssh.SSHServer):
            def connection_requested(self, host, port, *origin):
                return host == "127.0.0.1"

        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_host_keys=[self.host_key],
            authorized_client_keys=asyncssh.import_authorized_keys(self.client_key.export_public_key().decode()),
            server_factory=JumpHost,
            sftp_factory=Files,
        )
