// SPDX-License-Identifier: Apache-2.0
import { TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { Loading } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Doorway, useEnter } from "./Doorway";
import { useNewPassword } from "./passwords";

/** The secret stays in the address until it is used up, so that a reload loses nothing. */
export function InvitationPage() {
  const secret = useLocation({ select: (location) => location.hash });
  const { password, whyNot, fields } = useNewPassword();
  const accepting = useMutation({
    mutationFn: () => unwrap(api.POST("/api/invitations/accept", { body: { secret, password } })),
    onSuccess: useEnter(),
  });
  const invited = useQuery({
    queryKey: ["invitation", secret],
    queryFn: () => unwrap(api.POST("/api/invitations/preview", { body: { secret } })),
    enabled: accepting.isIdle,
    gcTime: 0,
  });
  return (
    <Doorway title="Choose a password" onSubmit={accepting.mutate}>
      {invited.isLoading && <Loading />}
      {invited.data && (
        <>
          <TextInput
            label="Name"
            description={`You sign in with this name. Your role is ${invited.data.role}.`}
            autoComplete="username"
            readOnly
            value={invited.data.name}
          />
          {fields}
          <ActionButton type="submit" size="sm" loading={accepting.isPending} whyNot={whyNot}>
            Save and sign in
          </ActionButton>
        </>
      )}
      <ErrorNotice error={invited.error ?? accepting.error} />
      {invited.error && (
        <ButtonLink to="/sign-in" variant="default" size="sm">
          Go to sign in
        </ButtonLink>
      )}
    </Doorway>
  );
}
