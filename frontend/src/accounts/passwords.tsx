// SPDX-License-Identifier: Apache-2.0
import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";

const MIN_LENGTH = 12;

type Props = Omit<TextInputProps, "onChange"> & { onChange: (value: string) => void };

export function PasswordField({ onChange, ...props }: Props) {
  return (
    <TextInput
      type="password"
      required
      withAsterisk={false}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

/** Fields that ask for a new password twice, and why what they hold will not do yet. */
export function useNewPassword() {
  const [password, setPassword] = useState("");
  const [again, setAgain] = useState("");
  let whyNot: string | undefined;
  if ([...password].length < MIN_LENGTH) whyNot = `Use ${MIN_LENGTH} characters or more.`;
  else if (again !== password) whyNot = "Type the same password twice.";
  const fields = (
    <>
      <PasswordField
        label="New password"
        description={`${MIN_LENGTH} characters or more. A few unrelated words do well.`}
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
      <PasswordField
        label="New password again"
        autoComplete="new-password"
        error={!password.startsWith(again) && "The two differ."}
        value={again}
        onChange={setAgain}
      />
    </>
  );
  function clear() {
    setPassword("");
    setAgain("");
  }
  return { password, whyNot, fields, clear };
}
