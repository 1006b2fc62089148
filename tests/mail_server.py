"""Dovecot on loopback, with TLS, one password and one OAuth token."""

import base64
import grp
import hmac
import json
import os
import pwd
import shutil
import signal
import socket
import ssl
from pathlib import Path

import trustme
from imapclient import IMAPClient
from servers import Server

USER, PASSWORD, _KEY = "desk@counsel.example", 'gut "gehütet"', b"0123456789abcdef0123456789abcdef"
_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
first_valid_uid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth.conf
}}
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
"""


def dovecot_program():
    return shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")


def token(expires=4_000_000_000):
    """Return an access token, which the server checks by its signature."""

    def encoded(part):
        return base64.urlsafe_b64encode(part if isinstance(part, bytes) else json.dumps(part).encode()).rstrip(b"=")

    signed = encoded({"alg": "HS256", "typ": "JWT"}) + b"." + encoded({"sub": USER, "exp": expires})
    return (signed + b"." + encoded(hmac.digest(_KEY, signed, "sha256"))).decode()


class Dovecot(Server):
    def stop(self):
        """With the processes that it has started, which would keep their connections."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def prepare(self):
        super().prepare()
        folder, account = Path(self.folder), pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        authority, self.authority = trustme.CA(), str(folder / "authority.pem")
        authority.cert_pem.write_to_path(self.authority)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
        files = {
            "dovecot.conf": _SETTINGS.format(folder=folder, port=self.port, **names),
            "users": f"{USER}:{{PLAIN}}{PASSWORD}\nplain:{{PLAIN}}only ascii\n",
            "oauth.conf": f"introspection_mode = local\nlocal_validation_key_dict = fs:posix:prefix={folder}/keys/\n"
            "username_attribute = sub\n",
            "keys/default/HS256/default": base64.b64encode(_KEY).decode(),
        }
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content, "utf-8")
        for path in (folder, *folder.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid)
        self.how |= {"user": account.pw_uid, "group": account.pw_gid, "start_new_session": True}

    def line(self):
        return [dovecot_program(), "-F", "-c", f"{self.folder}/dovecot.conf"]

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port))

    def url(self, folder, user=USER):
        return f"imaps://{user}@127.0.0.1:{self.port}/{folder}"

    def client(self):
        client = IMAPClient("127.0.0.1", self.port, ssl_context=ssl.create_default_context(cafile=self.authority))
        client.plain_login(USER, PASSWORD)
        return client

    def deliver(self, folder, *mails):
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for mail in mails:
                client.append(folder, mail)
