// SPDX-License-Identifier: Apache-2.0
import { Button, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useLocation, useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, unwrap } from "../api/client";
import type { Credentials, Secret } from "../api/generated";
import { ErrorNotice } from "../ui/Notice";
import { Doorway, useEnter } from "./Doorway";
import { PasswordField } from "./passwords";
import { secretIn } from "./secret";

export function SignInPage() {
  const { next } = useSearch({ from: "/sign-in" });
  const linkSecret = useLocation({ select: (location) => location.hash });
  const navigate = useNavigate();
  const [byLink, setByLink] = useState(false);
  const [name, setName] = useState("");
  const [hidden, setHidden] = useState("");
  const { mutate: signIn, ...signing } = useMutation({
    mutationFn: (body: Secret | Credentials) =>
      unwrap(
        "secret" in body
          ? api.POST("/api/session", { body })
          : api.POST("/api/session/password", { body }),
      ),
    gcTime: 0,
    onSuccess: useEnter(next),
  });

  useEffect(() => {
    if (!linkSecret) return;
    // The secret leaves the address bar and the history before it is used.
    void navigate({ to: "/sign-in", search: { next }, replace: true }).then(() =>
      signIn({ secret: linkSecret }),
    );
  }, [linkSecret, next, navigate, signIn]);

  function switchWay() {
    setByLink(!byLink);
    setHidden("");
    signing.reset();
  }

  return (
    <Doorway
      title="Sign in"
      onSubmit={() => signIn(byLink ? { secret: secretIn(hidden) } : { name, password: hidden })}
    >
      {byLink ? (
        <Text c="dimmed">
          On the lab's machine, <code>boardyard sign-in-link</code> prints a link. Open it, or paste
          it here.
        </Text>
      ) : (
        <TextInput
          label="Name"
          autoComplete="username"
          autoCapitalize="none"
          autoFocus
          required
          withAsterisk={false}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <PasswordField
        label={byLink ? "Sign-in link or API token" : "Password"}
        autoComplete={byLink ? "off" : "current-password"}
        value={hidden}
        onChange={setHidden}
      />
      <ErrorNotice error={signing.error} />
      <Button type="submit" size="sm" loading={signing.isPending}>
        Sign in
      </Button>
      <Button variant="subtle" color="gray" onClick={switchWay}>
        {byLink ? "Use a password" : "Use a link or an API token"}
      </Button>
    </Doorway>
  );
}
