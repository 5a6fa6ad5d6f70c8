<tool id="gust_annotate" name="GUST annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the coding mutations of a cohort, and check it</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-annotate"/>
    <version_command>gust-annotate --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @CHECK_REFERENCE@
        @STAGE_CALLS@
        gust-annotate
            @CALLS@
            @THREADS@
            --out out
    ]]></command>
    <expand macro="call_files"/>
    <inputs>
        <expand macro="calls"/>
    </inputs>
    <outputs>
        <expand macro="table" name="mutations" label="mutations" columns="@MUTATIONS_COLUMNS@"/>
        <expand macro="table" name="sites" label="sites" columns="@SITES_COLUMNS@"/>
        <expand macro="table" name="tumours" label="tumours" columns="@TUMOURS_COLUMNS@"/>
        <expand macro="table" name="set_aside" label="calls set aside" columns="@SET_ASIDE_COLUMNS@"/>
        <expand macro="table" name="recurrent" label="recurrent variants" columns="@RECURRENT_COLUMNS@"/>
        <expand macro="file" name="summary" file="summary.json" format="json" label="summary"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="inputs" value="cohort.maf" ftype="tabular"/>
            <param name="species" value="simulated"/>
            <param name="method" value="paper"/>
            <section name="cohort">
                <param name="engineered" value="ONC1, SUP1"/>
                <param name="genes" value="panel.txt" ftype="txt"/>
            </section>
            <expand macro="output_has" name="mutations" pattern="# method: paper"/>
            <expand macro="output_has" name="set_aside" pattern="ONC1\t.*engineered"/>
            <expand macro="output_has" name="summary" pattern="&quot;read&quot;: [1-9]"/>
            <expand macro="output_has" name="sites" pattern="\nSIM00001\t"/>
        </test>
        <test expect_num_outputs="6">
            <param name="inputs" value="T1.snvs.vcf,T1.indels.vcf,T2.vcf" ftype="vcf"/>
            <section name="reference">
                <param name="history" value="simulated.ref" ftype="npz"/>
            </section>
            <param name="samples" value="mice.csv" ftype="csv"/>
            <section name="cohort">
                <param name="exclude" value="region.bed" ftype="bed"/>
            </section>
            <section name="vcf">
                <param name="tumour" value="*_T"/>
                <param name="normal" value="*_N, left_N"/>
                <param name="allow_unfiltered" value="true"/>
            </section>
            <expand macro="output_has" name="tumours" pattern="\nT1\tm1\t.*\na b'\(c\)\$x\tm2\t.*\n$"/>
            <expand macro="output_has" name="set_aside" pattern="calls/T2.vcf\t.*exclu"/>
        </test>
        <test expect_num_outputs="6">
            <param name="inputs" value="cohort.maf" ftype="tabular"/>
            <param name="species" value="simulated"/>
            <section name="screen">
                <param name="keep" value="region.bed" ftype="bed"/>
                <param name="keep_hypermutators" value="true"/>
                <param name="no_screen" value="true"/>
            </section>
            <expand macro="output_has" name="recurrent" pattern="\tONC1\tmissense\t"/>
            <expand macro="output_has" name="summary" pattern="&quot;screen&quot;: false"/>
            <expand macro="output_has" name="summary" pattern="&quot;keep_hypermutators&quot;: true"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="no_position.tsv" ftype="tabular"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <assert_stderr>
                <has_text text="gust annotate: error: calls/no_position.tsv"/>
            </assert_stderr>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="inputs" value="no_position.tsv" ftype="tabular"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
                <param name="history" value="simulated.ref" ftype="npz"/>
            </section>
            <assert_stderr>
                <has_text text="not both"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

This is the first step of *GUST run*. It finds what each call does to a protein, sets aside the
calls and tumours that would mislead, and counts the sites at which each gene could have mutated.
Every call that was read is either in *mutations* or among the *calls set aside*, with the reason.
The method that you choose here is followed by all the later steps. Next is *GUST estimate selection*.

@INPUT_HELP@

**Mutations**

@MUTATIONS_HELP@

**Sites**

@SITES_HELP@

**Tumours**

@TUMOURS_HELP@

**Calls set aside**

@SET_ASIDE_HELP@

**Recurrent variants**

@RECURRENT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
